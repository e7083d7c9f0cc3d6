package web

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/input"
	"nimpass/internal/output"
)

// A history records a game against the file so far. The server keeps no state, so the whole history is in the address:
// in the parameters start, start_rule and turns. The parameter play says who is to move, "you" or "file".
type history struct {
	start     string
	startRule engine.Rule
	first     string   // who moved first: "you" or "file"
	turns     []string // for each turn, "pass", or the position that it left, or the change that it made (see recordOf)
}

func (r request) turnsSoFar() []string {
	return turnInAList.FindAllString(r.params.Get("turns"), -1)
}

// turnInAList matches one turn in a comma-separated list. A state, such as (2, 3), contains commas itself, so it is
// matched as a whole by its parentheses.
var turnInAList = regexp.MustCompile(`\([^)]*\)|[^,]+`)

// firstPlayer returns who moved first, "you" or "file", or "" if the address is not part of a game. The players
// alternate, so after an even number of turns the player to move is the one who moved first.
func (r request) firstPlayer() string {
	if !r.params.Has("play") {
		return ""
	}
	if (r.params.Get("play") == "file") == (len(r.turnsSoFar())%2 == 0) {
		return "file"
	}
	return "you"
}

// readHistory returns the game that the address records. If the address records none, it returns a new game that starts
// at the position at.
func (r request) readHistory(at string) (history, error) {
	if from, err := r.storedPosition(r.params.Get("from")); err == nil && !r.params.Has("start") {
		// Instead of a history, an address may have the parameter from: the position from which the file has just
		// moved. The game then consists of that one turn.
		return history{from, r.subject.Rule, "file", []string{turnText(ask.Turn{Pass: from == at, To: at})}}, nil
	}
	if !r.params.Has("start") {
		return history{at, r.subject.Rule, r.firstPlayer(), nil}, nil
	}
	start, err := r.storedPosition(r.params.Get("start"))
	rule, errRule := engine.ParseRule(r.params.Get("start_rule"))
	isInvalid := func(turn string) bool {
		isNoPosition := func(text string) bool { return !ask.StoredPosition.MatchString(text) }
		return turn != "pass" && slices.ContainsFunc(strings.SplitN(turn, changeMark, 2), isNoPosition)
	}
	if slices.ContainsFunc(r.turnsSoFar(), isInvalid) {
		err = fmt.Errorf("the address has a turn that is neither a position nor a pass")
	}
	return history{start, rule, r.firstPlayer(), r.turnsSoFar()}, cmp.Or(err, errRule)
}

func turnText(t ask.Turn) string {
	if t.Pass {
		return "pass"
	}
	return t.To
}

// changeMark stands between the heaps that a move took away and the heaps that it left in their place.
const changeMark = "_"

// recordOf returns the entry of a history for a turn. For a long board, that is only the change, as in 1000_3+995.
// Otherwise the address would grow with the square of the number of turns, until browsers refuse it.
func recordOf(from *ask.View, t ask.Turn) string {
	const longBoard = 40
	to, err := input.Position(t.To)
	if t.Pass || from.State != nil || len(from.At) < longBoard || err != nil {
		return turnText(t)
	}
	return without(from.Heaps, to).String() + changeMark + without(to, from.Heaps).String()
}

// without returns the heaps of a board that remain when one heap is removed for each equal heap of another board.
func without(board, other engine.Position) engine.Position {
	board = slices.Clone(board)
	for _, heap := range other {
		if i, found := slices.BinarySearch(board, heap); found {
			board = slices.Delete(board, i, i+1)
		}
	}
	return board
}

// after returns the address of the game after the turn t from a position, with the given player to move next.
func (r request) after(h history, from *ask.View, t ask.Turn, player string) string {
	h.turns = append(slices.Clone(h.turns), recordOf(from, t))
	pairs := h.parameters(r.subject, player)
	if r.isTyping() {
		pairs = append(pairs, "typed", "yes")
	}
	return r.subject.after(t.Rule).position(t.To, pairs...)
}

// isTyping reports whether the user has typed their latest turn, and so wants the field for the next to have the focus.
func (r request) isTyping() bool {
	return r.params.Has("typed") || r.params.Has("leave") && !r.params.Has("turn")
}

// parameters returns the parameters that carry the game in an address, as alternating names and values. If an address
// has no parameter chosen, readSubject takes start_rule as the chosen rule. So chosen is added only when the two
// differ.
func (h history) parameters(s subject, player string) []string {
	pairs := []string{
		"play", player, "start", h.start, "start_rule", h.startRule.Name, "turns", strings.Join(h.turns, ","),
	}
	if s.chosen != h.startRule {
		pairs = append(pairs, "chosen", s.chosen.Name)
	}
	return pairs
}

// chosenTurn returns the legal turn that the player chose. A button sends the parameter turn, which counts the view's
// turns from 1. Otherwise the parameter leave has what the player typed: the position to move to, or "pass".
func (r request) chosenTurn(v *ask.View) (ask.Turn, error) {
	if r.params.Has("turn") {
		n, err := input.Number(r.params.Get("turn"))
		if err != nil || n < 1 || n > len(v.Turns) {
			return ask.Turn{}, fmt.Errorf("%s has no turn number %q", v.At, r.params.Get("turn"))
		}
		return v.Turns[n-1], nil
	}
	typed := r.params.Get("leave")
	wanted := strings.ToLower(strings.TrimSpace(typed))
	if wanted != "pass" {
		stored, err := r.storedPosition(typed)
		if err != nil {
			return ask.Turn{}, err
		}
		wanted = stored
	}
	i := slices.IndexFunc(v.Turns, func(t ask.Turn) bool { return turnText(t) == wanted })
	switch {
	case i >= 0:
		return v.Turns[i], nil
	case wanted == "pass":
		return ask.Turn{}, fmt.Errorf("the pass is not legal here")
	}
	return ask.Turn{}, fmt.Errorf("no move from %s leads to %s", v.At, wanted)
}

// A button takes a turn by submitting the form of turnForm. The form holds the history once for all the buttons. As
// links, thousands of turns would each have to repeat it.
type button struct {
	Text string
	Turn int // counts the view's turns from 1; 0 if there is no turn to take, and so no button
}

// turnForm returns the form in which the player types a turn, and which each button submits.
func (r request) turnForm(h history, at string) box {
	leave := field{Name: "leave", Label: cmp.Or(strings.Join(r.coordinates(), ", "), "heaps"), Help: "after your move",
		Required: true, Value: r.params.Get("leave"), Focus: r.isTyping()}
	fields, pairs := []field{leave}, h.parameters(r.subject, "you")
	for i := 0; i < len(pairs); i += 2 {
		fields = append(fields, field{Name: pairs[i], Value: pairs[i+1], Hidden: true})
	}
	return box{ID: "leave", Action: "/position/" + url.PathEscape(at), Button: "Move",
		Fields: r.subject.withHiddenFields(fields)}
}

// direction returns, for each coordinate, whether a move between two states lowers it (-1), keeps it (0) or raises it
// (1). For example, the move from (4, 5) to (4, 1) has the direction [0, -1]. Sorting by direction lists similar moves
// together.
func direction(from []int, to string) (signs []int) {
	for i, n := range input.StoredState(to) {
		if i < len(from) {
			signs = append(signs, cmp.Compare(n, from[i]))
		}
	}
	return signs
}

// describeTurns returns a sentence for each turn so far, such as "You moved from 1+2 to 1+1."
func (h history) describeTurns() (sentences []string) {
	at := h.start
	for i, turn := range h.turns {
		who := "You"
		if (h.first == "file") == (i%2 == 0) {
			who = "The file"
		}
		switch taken, left, isChange := strings.Cut(turn, changeMark); {
		case turn == "pass":
			sentences = append(sentences, who+" passed.")
		case isChange: // The board is too long to repeat, and the next entry that is no change says only where it leads.
			sentences, at = append(sentences, fmt.Sprintf("%s replaced %s by %s.", who, taken, left)), ""
		case at == "":
			sentences, at = append(sentences, fmt.Sprintf("%s moved to %s.", who, turn)), turn
		default:
			sentences, at = append(sentences, fmt.Sprintf("%s moved from %s to %s.", who, at, turn)), turn
		}
	}
	return sentences
}

// A match is a game against the file, as its page shows it.
type match struct {
	Latest []string // the sentences for the user's last turn and the file's reply
	SoFar  []string // the sentences for all the turns
	// Once play has ended, these say who has won, and who was left with no turn. Each is "you" or "file".
	Winner, Stuck string
	Buttons       []button    // the pass, if it is legal, and then the moves of this page
	Moves         *resultPage // says which page of the legal moves this is
	FileFirst     string      // the address that lets the file move first
	Again         string      // the address that restarts the game
	TypeIn        box         // the form in which the user types a turn
	Mistake       string      // what was wrong with the typed turn, if anything
}

// reply picks the file's turn, which is the first winning turn if there is one. Otherwise it is the turn that leaves
// the largest position, which gives the user the most chances to make a mistake.
func reply(v *ask.View) ask.Turn {
	if len(v.Winning) > 0 {
		return v.Winning[0]
	}
	return v.Turns[len(v.Turns)-1]
}

// match returns the state of the game for its page. It is called when the user is to move, or when play has ended.
func (r request) match(h history, v *ask.View) (m *match, err error) {
	s, mover, other, latest := r.subject, "you", "file", 2
	if r.params.Get("play") == "file" {
		mover, other, latest = other, mover, 1
	}
	m = &match{SoFar: h.describeTurns(), Again: s.after(h.startRule).position(h.start, "play", h.first)}
	m.Latest = m.SoFar[max(0, len(m.SoFar)-latest):]
	if ended, moverWins := v.Ended(); ended {
		m.Stuck, m.Winner = mover, map[bool]string{true: mover, false: other}[moverWins]
		return m, nil
	}
	if len(h.turns) == 0 {
		m.FileFirst = s.position(h.start, "play", "file")
	}
	m.TypeIn = r.turnForm(h, v.At)
	var moves []button
	for i, t := range v.Turns {
		if t.Pass {
			m.Buttons = []button{{"pass", i + 1}}
		} else {
			moves = append(moves, button{t.To, i + 1})
		}
	}
	if v.State != nil {
		slices.SortStableFunc(moves, func(a, b button) int {
			return slices.Compare(direction(v.State, a.Text), direction(v.State, b.Text))
		})
	}
	m.Moves, err = linker{request: r}.paged(listing(nil, slices.Repeat([][]output.Cell{{}}, len(moves))))
	if err == nil {
		m.Buttons = append(m.Buttons, moves[m.Moves.skip:m.Moves.Last]...)
	}
	return m, err
}
