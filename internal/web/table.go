package web

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/output"
)

const (
	pageRows = 200  // rows on a page; enough for all the positions of the default dataset
	longCell = 4000 // characters shown of a cell; a longer text is cut, and is complete only in a download
)

// A resultPage is one page of the rows of a result.
type resultPage struct {
	Caption string // the game, the rule and the arguments that the rows are about
	Notes   []note
	Columns []column
	Rows    [][]cell

	First, Last int  // the numbers of the page's first and last rows within the result, counting from 1
	More        bool // more rows follow this page
	// Total is the number of rows in the whole result, or 0 if they were not counted. If AtLeast is set, the counting
	// stopped early, and Total is only a lower bound.
	Total          int
	AtLeast        bool
	Previous, Next string // the addresses of the neighbouring pages, where those exist
	Downloads      []link
	Limit          int // the user's limit on the rows of the whole result, or 0 for none

	links         linker
	skip, maxRows int  // how many rows come before this page, and how many it may show
	counts        bool // the rows after this page should be counted
	clipped       bool // some cell was cut at longCell characters
	isSequence    bool // every row on the page can be written to an OEIS b-file
}

type column struct {
	Name   string
	Number bool
}

type cell struct {
	link
	Number bool
}

// readRows skips the rows of the earlier pages and stores the rows of this page. It is an [ask.Show].
func (t *resultPage) readRows(rows output.Rows) error {
	t.First, t.Last = t.skip+1, t.skip
	for _, name := range rows.Columns {
		t.Columns = append(t.Columns, column{Name: output.EscapeControls(name)})
	}
	for seen := 0; ; seen++ {
		row, err := rows.Next()
		if row == nil || err != nil {
			return err
		}
		if seen < t.skip {
			continue
		}
		if len(t.Rows) == t.maxRows {
			t.More = true
			if t.counts {
				t.countRest(rows)
			}
			return nil
		}
		t.isSequence = (t.isSequence || t.Rows == nil) && output.IsTerm(rows.Columns, row)
		t.Rows, t.Last = append(t.Rows, t.cells(rows.Columns, row)), t.Last+1
	}
}

// countingTime is how long a page may spend on counting the rows that it does not show. A limit is needed because a
// recursive query may give rows for ever.
const countingTime = 500 * time.Millisecond

// countRest counts the rows after this page, to set t.Total. The caller has already read the first of those rows.
func (t *resultPage) countRest(rows output.Rows) {
	t.Total, t.AtLeast = t.Last+1, true
	deadline := time.Now().Add(countingTime)
	if rows.Interrupt != nil { // SQLite may search for a single row for much longer.
		defer time.AfterFunc(countingTime, rows.Interrupt).Stop()
	}
	for ; time.Now().Before(deadline); t.Total++ {
		row, err := rows.Next()
		if row == nil || err != nil {
			t.AtLeast = err != nil
			return
		}
	}
}

func (t *resultPage) cells(names []string, row []output.Cell) (cells []cell) {
	for i, c := range row {
		text := []rune(c.Text)
		shown := cell{link{Text: output.EscapeLines(string(text[:min(len(text), longCell)]))}, c.IsNumber()}
		if len(text) > longCell {
			shown.Text, t.clipped = shown.Text+"…", true
		} else if !t.links.static {
			shown.Href = t.links.cell(names, row, i)
		}
		t.Columns[i].Number = t.Columns[i].Number || shown.Number
		cells = append(cells, shown)
	}
	return cells
}

// A linker turns the cells of a result into links to the pages of positions, games and sheets. A position gets a link
// only if its game and its rule are known, and the file can say who wins it.
type linker struct {
	request
	game, rule string          // used for a row that has no game or rule column; empty if unknown
	beside     engine.Position // the rest of the board, where a row gives only one heap in its column heap
}

// linker returns a linker for rows that are about the subject's game and rule.
func (r request) linker() linker {
	return linker{request: r, game: r.subject.Game, rule: r.subject.Rule.Name}
}

var (
	// positionColumn matches the names of the columns in which the shipped queries give positions.
	positionColumn = regexp.MustCompile(`^(?:(?:to_)?heaps|heaps?_[ab]|option_of_[ab]|heap|company)$`)
	// plainlyAPosition matches a board of several heaps, such as 1+2, or a state. Such a text is taken as a position in
	// any column, unlike a single number, which could be anything.
	plainlyAPosition = regexp.MustCompile(`^(?:[1-9]\d*(?:\+[1-9]\d*)+|\(.*\))$`)
)

// cell returns the address that cell i of the row should link to, or "" for no link. The slice names holds the
// names of the columns.
func (l linker) cell(names []string, row []output.Cell, i int) string {
	column := func(name, otherwise string) string {
		if at := slices.Index(names, name); at >= 0 {
			return row[at].Text
		}
		return otherwise
	}
	name, text, s := names[i], row[i].Text, l.subject
	s.Game = column("game", l.game)
	rule, errRule := engine.ParseRule(column("rule", l.rule))
	if errRule == nil && l.file.IsStageRule(l.ctx, rule.Name) {
		s = s.after(rule)
	} else if errRule == nil {
		s = s.under(rule)
	}
	// The columns option_of_a and option_of_b hold the position that a turn leaves, so the link must use the rule in
	// force after that turn.
	if side, ok := strings.CutPrefix(name, "option_of"); ok && errRule == nil {
		after := map[string]string{"pass": rule.AfterPass, "move": rule.AfterMove}
		s.Rule, errRule = engine.ParseRule(after[column("kind"+side, "")])
	}
	switch name {
	case "to_heaps":
		s.Rule, errRule = engine.ParseRule(column("to_rule", ""))
	case "game":
		return l.gameLink(s, text)
	case "fixed":
		return l.sheetLink(s, text)
	}
	named := positionColumn.MatchString(name) || (name == "a" || name == "b") && !row[i].IsNumber()
	isPosition := ask.StoredPosition.MatchString(text) && (named || plainlyAPosition.MatchString(text))
	if errRule != nil || s.Game == "" || !isPosition {
		return ""
	}
	if name == "heap" {
		text += "+" + column("fixed", l.beside.String())
	}
	if board, err := input.Position(text); err == nil && text[0] != '(' {
		text = board.String()
	}
	if !l.file.Decides(l.ctx, s.Subject, text) {
		return ""
	}
	return s.position(text)
}

// An answer is a function that produces a result. It passes the rows to its argument, and returns the notes on them.
type answer func(ask.Show) ([]hint.Note, error)

// listing returns an answer that gives rows and notes which are already in memory.
func listing(columns []string, rows [][]output.Cell, notes ...hint.Note) answer {
	return func(show ask.Show) ([]hint.Note, error) { return notes, show(output.List(columns, rows)) }
}

// first returns a page with the first rows of an answer, up to maxRows of them.
func (l linker) first(maxRows int, rows answer) (*resultPage, error) {
	t := &resultPage{links: l, maxRows: maxRows}
	return t, t.fill(rows)
}

// pageNumber returns the number of the page that the request asks for, counting from 1.
func (r request) pageNumber() (int, error) {
	text := cmp.Or(r.params.Get("page"), "1")
	n, err := input.Number(text)
	if err != nil || n < 1 || n > 1e9 {
		return 0, fmt.Errorf("%q is not a valid page number", text)
	}
	return n, nil
}

// paged returns the page of the answer that the request asks for. A report gets all the rows on one page.
func (l linker) paged(rows answer) (*resultPage, error) {
	if l.static {
		return l.first(math.MaxInt, rows)
	}
	page, err := l.pageNumber()
	if err != nil {
		return nil, err
	}
	t := &resultPage{links: l, skip: (page - 1) * pageRows, maxRows: pageRows, counts: true}
	if err := t.fill(rows); err != nil {
		return nil, err
	}
	if page > 1 && t.Rows == nil {
		return nil, fmt.Errorf("the result has no page %d", page)
	}
	if !t.More {
		t.Total = t.Last
	}
	if page > 1 {
		t.Previous = l.addressWith("page", strconv.Itoa(page-1))
	}
	if t.More {
		t.Next = l.addressWith("page", strconv.Itoa(page+1))
	}
	return t, nil
}

// fill runs the answer, and stores its rows and its notes in the page.
func (t *resultPage) fill(rows answer) error {
	notes, err := rows(t.readRows)
	// An error in the rows that were only counted is left for the later page that shows those rows.
	if t.AtLeast {
		err = nil
	}
	if t.clipped {
		notes = append(notes, hint.Notef("Cells that end in “…” have been shortened. A download has their full text."))
	}
	for _, n := range notes {
		t.Notes = append(t.Notes, t.links.note(n))
	}
	return err
}
