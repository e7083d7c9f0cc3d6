package ask

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/reach"
	"nimpass/internal/script"
	"nimpass/internal/states"
	"nimpass/queries"
	"nimpass/schema"
)

// A Question is a shipped query with what was typed for its parameters.
type Question struct {
	queries.Query
	// Flags are the front end's own flags, such as --format. A hint that repeats the question keeps them.
	Flags []string
	// Limit is the most rows to show, or 0 for all.
	Limit int

	values Values      // normalized to the form that files store
	notes  []hint.Note // warnings on how the typed values were interpreted
	game   string      // the game as it was typed, which may be the path of a script
}

// Values maps the names of a question's parameters to their values.
type Values map[string]string

// QueryNames lists the shipped queries of all kinds of file.
func QueryNames() (names []string) {
	for _, kind := range schema.Kinds() {
		for _, q := range queries.For(kind) {
			names = append(names, q.Name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// Arguments names the required parameters, as in a usage line.
func Arguments(q queries.Query) string {
	var names []string
	for _, p := range q.Params {
		if p.Required {
			names = append(names, strings.ToUpper(p.Name))
		}
	}
	return strings.Join(names, " ")
}

// NewQuestion starts a question for the named query. Each kind of file has its own version of a query, and the file is
// not known yet, so the question has the parameters and the help of all the versions.
func NewQuestion(typed string) (*Question, error) {
	var q *Question
	for _, kind := range schema.Kinds() {
		query, ok := queries.FindFor(kind, strings.ReplaceAll(strings.ToLower(typed), "_", "-"))
		if ok && q == nil {
			q = &Question{Query: query, values: make(Values)}
			q.Params = slices.Clone(q.Params)
		} else if ok {
			q.mergeQuery(query, kind.Kind())
		}
	}
	if q == nil {
		unknown := hint.Usagef("unknown query %q%s", typed, hint.Nearest(typed, QueryNames()))
		return nil, hint.With(unknown, hint.Run(hint.Command{"nimpass", "query"}))
	}
	if q.Header.Gives == queries.GivesWinningTurns {
		q.Help += "\n\nOn an atlas:\n" + computedWinningTurns
	}
	// Every question accepts a game, so that a file of a different game can refuse it instead of answering.
	if !Takes(q.Query, "game") {
		const help = "the game, by default the first in the file"
		q.Params = append(q.Params, queries.Param{Name: "game", Kind: queries.Game, Help: help})
	}
	return q, nil
}

// computedWinningTurns is the help of the query for the winning turns, on a kind of file that has no SQL for it.
const computedWinningTurns = "A turn wins if it leaves the opponent a loss. The turns are listed smallest\n" +
	"first. They are computed from the game's moves and the file's values."

// mergeQuery adds the help and the parameters that the query has on another kind of file.
func (q *Question) mergeQuery(other queries.Query, kind schema.Kind) {
	q.Help += "\n\nOn " + kind.One + ":\n" + other.Help
	for _, p := range other.Params {
		if !Takes(q.Query, p.Name) {
			p.Help = "on " + kind.One + ": " + p.Help
			q.Params = append(q.Params, p)
		}
	}
}

// Ask returns a question for the named shipped query, with the given parameter values. Empty values are ignored.
func Ask(name string, values Values) (*Question, error) {
	q, err := NewQuestion(name)
	if err != nil {
		return nil, err
	}
	for _, p := range q.Params {
		if values[p.Name] != "" {
			err = cmp.Or(err, q.Set(p, values[p.Name]))
		}
	}
	return q, err
}

// Takes reports whether the query has a parameter of that name.
func Takes(q queries.Query, name string) bool {
	return slices.ContainsFunc(q.Params, func(p queries.Param) bool { return p.Name == name })
}

// without returns a copy of the question in which the named parameter is not set.
func (q Question) without(name string) *Question {
	q.values = maps.Clone(q.values)
	delete(q.values, name)
	return &q
}

// under returns a copy of the question that asks about the given rule.
func (q Question) under(rule string) *Question {
	q.values = maps.Clone(q.values)
	q.values["rule"] = rule
	return &q
}

// adaptTo adapts the question to one kind of file. It returns:
//   - query: the version of the query for that kind of file, or the zero Query if there is none;
//   - adapted: the question without its game if the query takes no game, and without its rule if the query's rows cover
//     that rule anyway;
//   - unsupported: the names of any other parameters that are set, but that the query does not take.
func (q *Question) adaptTo(kind schema.Description) (query queries.Query, adapted *Question, unsupported []string) {
	query, _ = queries.FindFor(kind, q.Name)
	if !Takes(query, "game") {
		q = q.without("game")
	}
	if query.Header.CoversEachRule && (q.values["rule"] == engine.Plain || !Takes(query, "rule")) {
		q = q.without("rule")
	}
	given := slices.Sorted(maps.Keys(q.values))
	return query, q, slices.DeleteFunc(given, func(name string) bool { return Takes(query, name) })
}

// suits reports whether the given kind of file has the question's query, with all the parameters that are set.
func (q *Question) suits(kind schema.Description) bool {
	query, _, unsupported := q.adaptTo(kind)
	return query.Name != "" && len(unsupported) == 0
}

// Set sets a parameter from the text that was typed for it. The heaps of the parameter contains add up:
// --contains 1 --contains 2 means --contains 1+2. Any other parameter may not get two different values.
func (q *Question) Set(p queries.Param, text string) error {
	value, err := normalizeParam(p, text)
	if err != nil {
		return hint.Usage(err)
	}
	switch before := q.values[p.Name]; {
	case before == "":
	case p.Name == "contains":
		repeats := slices.ContainsFunc(strings.Split(value, "+"), func(heap string) bool {
			return strings.Contains("+"+before+"+", "+"+heap+"+")
		})
		value, err = normalizeParam(p, strings.TrimSuffix(before+"+"+value, "+"))
		if repeats {
			q.notes = append(q.notes, hint.Notef("Note: %s names one size twice, which is read as two heaps: %s.",
				p.Name, value))
		}
	case before != value:
		return hint.GivenTwice("the parameter "+p.Name, before, value)
	}
	if p.Kind == queries.Game {
		q.game = text
	}
	q.values[p.Name] = value
	if value == "" {
		delete(q.values, p.Name)
	}
	return err
}

// TakeArguments assigns positional arguments, in order, to the required parameters that are not yet set.
func (q *Question) TakeArguments(words []string) error {
	var unset []queries.Param
	for _, p := range q.Params {
		if p.Required && q.values[p.Name] == "" {
			unset = append(unset, p)
		}
	}
	if len(unset) == 1 && unset[0].Kind == queries.Position && len(words) > 1 {
		words = []string{strings.Join(words, " ")} // The shell splits a position such as 1 + 2 into words.
	}
	if len(words) > len(unset) {
		return hint.Usagef("unexpected argument %q", words[len(unset)])
	}
	if len(words) < len(unset) {
		p := unset[len(words)]
		return hint.Usagef("%s needs %s: %s", q.Name, strings.ToUpper(p.Name), p.Help)
	}
	for i, p := range unset {
		if err := q.Set(p, words[i]); err != nil {
			return err
		}
	}
	return nil
}

// normalizeParam converts the text that was typed for a parameter to the form that files store.
func normalizeParam(p queries.Param, text string) (string, error) {
	if strings.TrimSpace(text) == "" && !p.Required {
		return "", nil
	}
	read := input.Number
	switch p.Kind {
	case queries.Position:
		// Whether the text is a board or a state depends on the game, so File.normalize converts it later.
		if p.Required && strings.TrimSpace(text) != "" {
			return text, nil
		}
		position, err := input.Position(text)
		return position.String(), err
	case queries.Rule:
		rule, err := engine.ParseRule(text)
		return rule.Name, err
	case queries.Game:
		return script.Name(text)
	case queries.Value:
		read = input.Value
	case queries.Number:
	}
	n, err := read(text)
	return strconv.Itoa(n), err
}

// normalize converts the question's game and required positions to the form that files store. [Question.Set] cannot do
// this, because the result depends on the file.
func (f *File) normalize(ctx context.Context, q *Question) (err error) {
	if script.IsPath(q.game) {
		q.values["game"], err = f.GameName(ctx, q.game)
		if err := cmp.Or(err, f.checkScriptIsStored(ctx, q.game, q.command())); err != nil {
			return err
		}
	}
	for _, p := range q.Params {
		if typed := q.values[p.Name]; p.Kind == queries.Position && p.Required && typed != "" {
			game, _ := f.Game(ctx, q.game)
			stored, err := StoredForm(game, typed)
			if err != nil {
				return hint.Usage(err)
			}
			q.values[p.Name], q.notes = stored, append(q.notes, OrderNotes(game, typed)...)
		}
	}
	return nil
}

// StoredForm converts a typed position of the game to the form that files store. For example, the board "7 + 1" becomes
// "1+7", and the state "4,3" becomes "(4, 3)".
func StoredForm(game engine.Game, typed string) (string, error) {
	if coordinates := states.Coordinates(game); coordinates != nil {
		state, err := input.State(typed, coordinates)
		return reach.FormatState(state), err
	}
	board, err := input.Position(typed)
	return board.String(), err
}

// Value returns the normalized value of the named parameter, or "" if it is not set.
func (q *Question) Value(name string) string { return q.values[name] }

// position returns the value of a parameter that is a position, or the empty board.
func (q *Question) position(name string) engine.Position {
	board, _ := input.Position(q.values[name])
	return board
}

// number returns the value of a parameter that is a number, and whether it is given.
func (q *Question) number(name string) (int, bool) {
	n, err := strconv.Atoi(q.values[name])
	return n, err == nil
}

// formatForShell formats a state so that it needs no quotes in a shell: "(4, 3)" becomes "4,3". Any other value is
// unchanged.
var formatForShell = strings.NewReplacer("(", "", " ", "", ")", "").Replace

// command returns the command line that asks the question, without the -d flag that names the file.
func (q *Question) command() hint.Command {
	command := hint.Command{"nimpass", "query", q.Name}
	for _, p := range q.Params {
		if value := q.values[p.Name]; p.Required {
			command = append(command, formatForShell(value))
		} else if value != "" {
			command = append(command, flagOf(p.Name), value)
		}
	}
	if q.Limit > 0 {
		command = append(command, "--limit", strconv.Itoa(q.Limit))
	}
	return command.With(q.Flags...)
}
