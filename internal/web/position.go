package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/schema"
)

type positionPage struct {
	frame
	View        *ask.View
	Worth       *ask.Worth // the position's value or outcome under the rule in force; nil if the file lacks it
	Board       board
	Description string // a description of the game
	Another     box    // the form for going to another position

	Values       *resultPage // the position's value under each rule for which the file has one
	Winning      []link      // the first few winning turns
	Options      *resultPage // a page of all the turns, or of the winning turns if the file knows only those
	OptionValues string      // the values of all the options; empty unless every option has a value
	Lacks        *note       // why the file lacks the value or the turns

	Play, Study string // the addresses that switch to playing the position, and to showing its values
	Match       *match // the game against the file; nil if the page shows the values instead
}

// findPosition redirects to the page of the position that the user typed into a form. If the text is not a valid
// position, it shows the form again with the error.
func findPosition(r request) error {
	board, err := r.storedPosition(r.params.Get("heaps"))
	if err := cmp.Or(err, r.checkParams("heaps", "play")); err != nil {
		v := r.positionPage(r.params.Get("heaps"), r.params.Get("play"))
		r.refuse(&v.frame, err)
		r.send("position.html", &v)
		return nil
	}
	http.Redirect(r.out, r.Request, r.subject.position(board, "play", r.params.Get("play")), http.StatusSeeOther)
	return nil
}

// storedPosition parses a typed position of the subject's game and returns its stored form: "2,1" becomes "1+2" in a
// game of heaps.
func (r request) storedPosition(typed string) (string, error) {
	game, _ := r.file.Game(r.ctx, r.subject.Game)
	return ask.StoredForm(game, typed)
}

// coordinates returns the names of the coordinates if the file's positions are states, and nil if they are heaps.
func (r request) coordinates() []string {
	about, _ := r.about.(schema.Meta)
	return about.Coordinates
}

// positionPage returns a page that has only its frame and a form for another position, filled in with typed. If first
// names who moves first ("you" or "file"), the form starts a game. If first is empty, the form looks the position up.
func (r request) positionPage(typed, first string) positionPage {
	// The form asks under the rule that the user chose. If the page is under another rule, as it is after a pass, the
	// file may lack the position under the chosen rule. The form then starts empty.
	if s := r.subject; s.chosen != s.Rule && !r.file.Decides(r.ctx, s.under(s.chosen).Subject, typed) {
		typed = ""
	}
	another := r.lookUpBox(field{Value: typed})
	if first != "" && !r.cannotPlay(r.subject.Game) {
		another = r.playBox(field{Value: typed}, first)
	}
	another.ID = "another"
	return positionPage{frame: r.frame("A position"), Another: another}
}

func position(r request) error {
	v := r.positionPage(r.PathValue("heaps"), r.firstPlayer())
	next, err := r.fillPositionPage(&v)
	if next != "" {
		http.Redirect(r.out, r.Request, next, http.StatusSeeOther)
		return nil
	}
	r.refuse(&v.frame, err)
	r.send("position.html", &v)
	return nil
}

// fillPositionPage fills in the page of a position. If the request leads to a turn in a game, it returns the address of
// the position after that turn instead, and the caller redirects there. That happens when the file is to move, and when
// the user has chosen a legal turn.
func (r request) fillPositionPage(v *positionPage) (next string, err error) {
	s := r.subject
	err = r.checkParams("play", "from", "start", "start_rule", "turns", "chosen", "look", "page", "leave", "turn", "typed")
	if err != nil {
		return "", err
	}
	v.View, err = r.file.View(r.ctx, s.Subject, r.PathValue("heaps"))
	if err != nil {
		return "", err
	}
	at := v.View.At
	v.Title, v.Description = "The position "+hint.Clip(at), r.file.Describe(r.ctx, s.Game)[0]
	v.Board = r.drawBoard(v.View, false)
	if !v.View.HasTurns {
		return "", r.fillValues(v)
	}
	h, err := r.readHistory(at)
	if err != nil {
		return "", err
	}
	if r.params.Get("play") == "file" && len(v.View.Turns) > 0 {
		return r.after(h, v.View, reply(v.View), "you"), nil
	}
	// During a game, the link that shows the values keeps the game in its address, so that the user can resume play.
	v.Play, v.Study = s.position(at, "play", "you"), s.position(at)
	if r.params.Has("play") {
		v.Play, v.Study = r.addressWith("look", ""), r.addressWith("look", "values")
	}
	if r.cannotPlay(s.Game) { // Only the empty board has its turns here.
		v.Play = ""
	}
	if !r.params.Has("play") || r.params.Get("look") != "" {
		return "", r.fillValues(v)
	}
	v.Another = r.positionPage(h.start, h.first).Another
	v.Board = r.drawBoard(v.View, true)
	v.Match, err = r.match(h, v.View)
	if err != nil || !r.params.Has("leave") && !r.params.Has("turn") {
		return "", err
	}
	turn, err := r.chosenTurn(v.View)
	if err != nil { // The game stays on the page, so that the player can try again.
		v.Match.Mistake, v.status = hint.Clip(output.EscapeControls(err.Error())), http.StatusBadRequest
		return "", nil
	}
	return r.after(h, v.View, turn, "file"), nil
}

// shownWins is how many winning turns are named above the options.
const shownWins = 12

// fillValues adds everything that the file knows about the position to the page: its values, its winning turns and its
// options. It returns an error if the file knows nothing about the position under the rule in force.
func (r request) fillValues(v *positionPage) (err error) {
	s, view := r.subject, v.View
	var rows [][]output.Cell
	for _, w := range view.Values {
		rows = append(rows, w.Cells())
	}
	if rows != nil {
		values := listing([]string{"rule", "value", "outcome"}, rows, view.Notes...)
		v.Values, _ = linker{request: r}.first(len(rows), values)
	}
	for i, w := range view.Values {
		// The link shows this position under another rule, without changing the user's chosen rule.
		if w.Rule != s.Rule {
			v.Values.Rows[i][0].Href = s.after(w.Rule).position(view.At)
		}
	}
	worth, known := view.Under(s.Rule)
	if !known {
		return view.Lack
	}
	v.Worth = &worth
	if view.Lack != nil && !view.HasEnded() {
		why := r.note(r.file.Explain(view.Lack))
		v.Lacks = &why
	}
	named := view.Winning[:min(len(view.Winning), shownWins)]
	if view.SomeWinning != nil {
		named = []ask.Turn{*view.SomeWinning}
	}
	for _, t := range named {
		v.Winning = append(v.Winning, link{turnText(t), r.turnLink(t)})
	}
	turns := view.Winning
	if view.HasTurns {
		turns, v.OptionValues = view.Turns, valuesOf(view.Turns)
	}
	if len(turns) > 0 {
		v.Options, err = r.options(turns)
	}
	return err
}

// options returns the requested page of a table of the turns. The pass comes first, so that it is always on the first
// page.
func (r request) options(turns []ask.Turn) (*resultPage, error) {
	if i := slices.IndexFunc(turns, func(t ask.Turn) bool { return t.Pass }); i >= 0 {
		turns = slices.Concat(turns[i:i+1], turns[:i], turns[i+1:])
	}
	rows := make([][]output.Cell, len(turns))
	for i, t := range turns {
		rows[i] = t.Cells()
		if t.Mex == 0 {
			rows[i][len(rows[i])-1] = output.Text("loss ✓")
		}
	}
	columns := []string{"turn", "leaves", "under", "value", "for the opponent"}
	table, err := linker{request: r}.paged(listing(columns, rows))
	for i := 0; err == nil && i < len(table.Rows); i++ {
		table.Rows[i][1].Href = r.turnLink(turns[table.skip+i])
	}
	return table, err
}

// turnLink returns the address of the position that a turn leaves. It returns "" if the file cannot say who wins that
// position under the rule that follows the turn. For example, a partial file may lack the position after a pass.
func (r request) turnLink(t ask.Turn) string {
	s := r.subject.after(t.Rule)
	if !r.file.Decides(r.ctx, s.Subject, t.To) {
		return ""
	}
	return s.position(t.To)
}

// valuesOf lists the different values of the positions that the turns leave, in ascending order. A run of seven or more
// consecutive values is abbreviated, as in "0 to 6, 8, 9". The result is empty if some position has no value.
func valuesOf(turns []ask.Turn) string {
	var values []int
	for _, t := range turns {
		if !t.IsValue() {
			return ""
		}
		values = append(values, t.Mex)
	}
	values = slices.Compact(slices.Sorted(slices.Values(values)))
	var runs []string
	for i := 0; i < len(values); i++ {
		end := i
		for end+1 < len(values) && values[end+1] == values[end]+1 {
			end++
		}
		if end-i < 6 {
			runs = append(runs, strconv.Itoa(values[i]))
			continue
		}
		runs, i = append(runs, fmt.Sprintf("%d to %d", values[i], values[end])), end
	}
	return strings.Join(runs, ", ")
}
