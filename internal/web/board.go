package web

import (
	"fmt"
	"slices"

	"nimpass/engine"
	"nimpass/internal/ask"
)

// A board is the drawing of a position. During a game, the player can click its counters to move, and its token to
// pass.
type board struct {
	Heaps         []heap
	Coordinates   []coordinate // drawn instead of heaps, if the position is a state
	Token         token
	Clickable     bool // some move can be made by clicking a counter
	HasOtherMoves bool // some move cannot be made by clicking a counter
}

type coordinate struct {
	Name string
	Size int
}

// A heap is the drawing of one heap. Only the top drawnCounters counters of a large heap are drawn.
type heap struct {
	Size     int
	Counters []button // from the bottom up; a button's text says what clicking the counter does
	Gap      bool     // the lower counters are left out
}

// A token is the drawing of the pass.
type token struct {
	Count, Whose string // how many passes are left, and who may use them
	Why          string // why the pass is not legal, or that this is unknown; empty if it is legal
	Unknown      bool
	Turn         int // as in a [button]
}

const drawnCounters = 16

// drawBoard returns the drawing of a position. If the user is playing, a counter becomes a button if removing it and the
// counters above it is a legal move.
func (r request) drawBoard(v *ask.View, playing bool) (b board) {
	for i := 0; i < min(len(v.State), len(r.coordinates())); i++ {
		b.Coordinates = append(b.Coordinates, coordinate{r.coordinates()[i], v.State[i]})
	}
	moves, pass := make(map[string]int), slices.IndexFunc(v.Turns, func(t ask.Turn) bool { return t.Pass })
	for i := 0; playing && i < len(v.Turns); i++ {
		if i != pass {
			moves[v.Turns[i].To] = i + 1
		}
	}
	clickable := make(map[int]bool)
	for i, size := range v.Heaps {
		h := heap{Size: size, Gap: size > drawnCounters}
		for left := max(0, size-drawnCounters); left < size; left++ {
			to := slices.Concat(v.Heaps[:i], v.Heaps[i+1:], []int{left})
			to = slices.DeleteFunc(to, func(n int) bool { return n == 0 })
			slices.Sort(to)
			var counter button
			if turn, legal := moves[to.String()]; legal {
				counter = button{fmt.Sprintf("Take %d from the heap of %d", size-left, size), turn}
				clickable[turn] = true
			}
			h.Counters = append(h.Counters, counter)
		}
		b.Heaps = append(b.Heaps, h)
	}
	b.Clickable, b.HasOtherMoves = len(clickable) > 0, len(clickable) < len(moves)
	b.Token = passToken(v.Rule, playing)
	switch {
	case pass >= 0 && playing:
		b.Token.Turn = pass + 1
	case v.Pass == ask.Legal || b.Token.Why != "": // No reason is needed, or passToken has given one.
	case v.Pass != ask.Illegal:
		b.Token.Why, b.Token.Unknown = "this file cannot tell whether it is legal here", true
	case v.Rule.PassLegal == engine.WhileMove:
		b.Token.Why = "not legal when no move is left"
	case v.Rule.PassLegal == engine.WhereMayPass:
		b.Token.Why = "not legal here, by the script’s may_pass"
	default:
		b.Token.Why = "not legal when no counter is left"
	}
	return b
}

// passToken works out from a rule's fields how many passes are left, and whose they are. If playing is set, it calls
// the players "you" and "the file".
func passToken(rule engine.Rule, playing bool) (t token) {
	named := func(name string) engine.Rule {
		next, _ := engine.ParseRule(name)
		return next
	}
	if !rule.HasValues && !rule.Misere { // Each player has a separate pass.
		mover, other := "the mover’s", "the opponent’s"
		if playing {
			mover, other = "yours", "the file’s"
		}
		switch {
		case rule.PassLegal == engine.Never:
			return token{Count: "1 pass", Whose: other, Why: "the player to move has already passed"}
		case named(rule.AfterMove).PassLegal == engine.Never:
			return token{Count: "1 pass", Whose: mover}
		}
		return token{Count: "2 passes", Whose: "one each"}
	}
	// Count the rules that play can reach and that allow a pass. If a pass can lead back to the rule under which it was
	// made, the number of passes is unlimited.
	reached, _ := engine.Rules(rule.Name)
	passes, unlimited := 0, false
	for _, r := range reached {
		if later, _ := engine.Rules(r.AfterPass); r.PassLegal != engine.Never {
			passes, unlimited = passes+1, unlimited || slices.Contains(later, r)
		}
	}
	switch {
	case passes == 0:
		return token{Count: "no pass", Why: "none is left"}
	case unlimited:
		t = token{Count: "no limit", Whose: "shared"}
	case passes == 1:
		t = token{Count: "1 pass", Whose: "shared"}
	default:
		t = token{Count: fmt.Sprint(passes, " passes"), Whose: "shared"}
	}
	if rule.PassLegal == engine.Never {
		t.Why = "not legal straight after a pass"
	}
	return t
}
