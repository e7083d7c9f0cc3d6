package queries

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Header holds the declarations at the top of a query's file, which say what the query needs and what its rows are.
// The comment on each field quotes the line that sets the field.
type Header struct {
	// Gives says what the rows are, as in "gives: turns". It is empty if the query makes no such declaration.
	Gives Subject
	// Holds is a sentence on how far every answer is true ("holds: …"). RULE in it stands for the rule that was asked.
	Holds string
	// Empty is a sentence on what it means that the query returns no rows ("empty: …").
	Empty string
	// DependsOnBounds means that an answer would mislead without the dataset's bounds beside it ("depends: bounds").
	DependsOnBounds bool

	// NeedsValues means that the query refuses a rule which has only wins and losses ("needs: values").
	NeedsValues bool
	// NeedsHeaps means that the query refuses a game whose positions are states ("needs: heaps").
	NeedsHeaps bool
	// needsSums means that the query refuses a game whose boards are not sums of their heaps ("needs: sums").
	needsSums bool
	// NeedsClasses means that the query refuses a game for which the atlas has no classes ("needs: classes").
	NeedsClasses bool

	// CoversEachRule means that the rows cover every rule of the file, unless one rule is named ("rules: each").
	CoversEachRule bool
	// acceptsPlain means that an atlas or a file of sheets accepts plain as the rule ("rules: plain too").
	acceptsPlain bool

	// partialAnswersFromRows means that a partial file can answer for the positions that it stores ("partial: stored").
	partialAnswersFromRows bool
	// partialAnswersInNim means that a partial file of Nim can answer for any board ("partial: nim").
	partialAnswersInNim bool

	// EmptyIfNimSumFixesValue means that the query has no rows under a rule where the nim-sum of a board fixes the
	// board's value ("empty under: rules where the nim-sum fixes the value").
	EmptyIfNimSumFixesValue bool
	// EmptyIfHeapIsWorthItsSize means that the query has no rows in a game where the value of a heap is the heap's size
	// ("empty in: games where a heap is worth its size").
	EmptyIfHeapIsWorthItsSize bool
}

// A Subject says what the rows of a query are about. It decides which notes go with the rows, and what else could
// answer the question where a file cannot.
type Subject string

// The subjects of the shipped queries.
const (
	GivesValue        Subject = "value"         // the value of one position
	GivesTurns        Subject = "turns"         // every turn from one position
	GivesWinningTurns Subject = "winning turns" // the turns that win from one position
	GivesMissingHeap  Subject = "missing heap"  // the heap that must be added to a board to give it a value
	GivesBoards       Subject = "boards"        // the boards that have a value
	GivesCompany      Subject = "company"       // the extra heaps that make two given boards differ in value
	GivesPeriods      Subject = "periods"       // proved periods
	GivesSequence     Subject = "sequence"      // the values of a heap as the heap grows
)

var subjects = []Subject{
	GivesValue, GivesTurns, GivesWinningTurns, GivesMissingHeap, GivesBoards, GivesCompany, GivesPeriods, GivesSequence,
}

var paramLine = regexp.MustCompile(`^(argument|option) (\w+) \((number|value|position|rule|game)\): (.+)$`)

// parse reads the header of a query, which is the comment before the query's first blank line. A header has up to three
// paragraphs: the description, the help and the declarations. docs/architecture.md lists the declarations.
func parse(name, text string) (Query, error) {
	header, _, _ := strings.Cut(text, "\n\n")
	paragraphs := strings.Split(strings.ReplaceAll(strings.TrimPrefix(header, "-- "), "\n-- ", "\n"), "\n--\n")
	if len(paragraphs) < 2 || len(paragraphs) > 3 {
		return Query{}, fmt.Errorf("the header has %d paragraphs, not a description, help and declarations",
			len(paragraphs))
	}
	q := Query{Name: name, Description: paragraphs[0], Help: paragraphs[1], SQL: text}
	for line := range strings.Lines(strings.Join(paragraphs[2:], "")) {
		line = strings.TrimSpace(line)
		if match := paramLine.FindStringSubmatch(line); match != nil {
			q.Params = append(q.Params, Param{match[2], Kind(match[3]), match[1] == "argument", match[4]})
		} else if err := q.Header.declare(line); err != nil {
			return Query{}, err
		}
	}
	return q, nil
}

// declare records one line of a header that is not a parameter.
func (h *Header) declare(line string) error {
	flags := map[string]*bool{
		"needs: values":    &h.NeedsValues,
		"needs: heaps":     &h.NeedsHeaps,
		"needs: sums":      &h.needsSums,
		"needs: classes":   &h.NeedsClasses,
		"rules: each":      &h.CoversEachRule,
		"rules: plain too": &h.acceptsPlain,
		"partial: stored":  &h.partialAnswersFromRows,
		"partial: nim":     &h.partialAnswersInNim,
		"depends: bounds":  &h.DependsOnBounds,

		"empty under: rules where the nim-sum fixes the value": &h.EmptyIfNimSumFixesValue,
		"empty in: games where a heap is worth its size":       &h.EmptyIfHeapIsWorthItsSize,
	}
	key, value, _ := strings.Cut(line, ": ")
	switch {
	case flags[line] != nil:
		*flags[line] = true
	case key == "gives" && slices.Contains(subjects, Subject(value)):
		h.Gives = Subject(value)
	case key == "holds" && value != "":
		h.Holds = value
	case key == "empty" && value != "":
		h.Empty = value
	default:
		return fmt.Errorf("cannot read the declaration %q", line)
	}
	return nil
}
