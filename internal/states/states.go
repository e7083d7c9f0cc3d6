// Package states solves games of states, by the walk of package reach.
package states

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"nimpass/engine"
	"nimpass/internal/reach"
	"nimpass/internal/words"
)

// Coordinates returns the names of a state's numbers, or nil for a game of heaps.
func Coordinates(game engine.Game) []string {
	d, _ := engine.DefinitionOf(game)
	return d.Coordinates
}

// Counters returns the sum of a state's coordinates.
func Counters(state []int) int { return engine.Position(state).Counters() }

// Compare orders states smallest first: by their counters, and then by their coordinates in order.
func Compare(a, b []int) int { return cmp.Or(Counters(a)-Counters(b), slices.Compare(a, b)) }

// Box returns the largest coordinates of a problem's seeds, or nil if it has starts.
func Box(p engine.Problem) []int {
	if p.Bounds.MaxHeap > 0 {
		return slices.Repeat([]int{p.Bounds.MaxHeap}, len(Coordinates(p.Game)))
	}
	return p.Box
}

// Volume returns how many states have no coordinate above those of a box.
func Volume(box []int) float64 {
	volume := 1.0
	for _, most := range box {
		volume *= float64(most) + 1
	}
	return volume
}

func within(box []int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for state := make([]int, len(box)); yield(state); {
			i := len(box) - 1
			for ; i >= 0 && state[i] == box[i]; i-- {
				state[i] = 0
			}
			if i < 0 {
				return
			}
			state[i]++
		}
	}
}

// A Solution is all that play can reach from the seeds of a problem, with its values.
type Solution struct {
	*reach.Graph
	Rules  []engine.Rule // as [engine.Rules] lists them
	Values reach.Values
	// MayPass says by point where the pass of the rule own is legal. It is nil without that rule.
	MayPass []bool
	passes  []reach.Rule
}

// A TooLargeError says that play goes beyond a limit. It wraps [engine.ErrTooLarge].
type TooLargeError struct {
	Text   string
	Points int // that had been found
}

func (e *TooLargeError) Error() string { return e.Text }
func (*TooLargeError) Unwrap() error   { return engine.ErrTooLarge }

// Solve solves a problem within so many bytes. A mistake in the game is an [engine.DefinitionError]. The progress may be nil.
func Solve(ctx context.Context, p engine.Problem, bytes float64, progress engine.Progress) (*Solution, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	d, _ := engine.DefinitionOf(p.Game)
	if d.Options == nil {
		return nil, fmt.Errorf("%s is no game of states", p.Game)
	}
	tell := func(phase string) func(done, total int) {
		if progress == nil {
			return nil
		}
		return func(done, total int) { progress(phase, int64(done), int64(total)) }
	}
	s := &Solution{}
	s.Rules, _ = engine.Rules(p.Rules...) // They have been checked.
	job := reach.Job{Seeds: slices.Values(p.Starts), Strict: true, MostPoints: reach.PointLimit, MostBytes: bytes, Progress: tell("exploring")}
	if box := Box(p); box != nil {
		job.Seeds, job.Strict = within(box), false
		if Volume(box) > reach.PointLimit {
			const text = "the box of %s has %s states, and the limit is %s"
			return nil, &TooLargeError{Text: fmt.Sprintf(text, p.Game, words.Number(Volume(box)), words.Number(reach.PointLimit))}
		}
	}
	var err error
	s.Graph, err = reach.Walk(ctx, reach.Game[engine.Option]{Options: d.Options, Legal: d.Legal, Coordinates: len(d.Coordinates)}, job)
	if err == nil && slices.ContainsFunc(s.Rules, func(r engine.Rule) bool { return r.PassLegal == engine.WhereMayPass }) {
		s.MayPass, err = s.Truths(ctx, d.MayPass)
	}
	if err == nil {
		s.passes = s.rulesOfTheWalk()
		s.Values, err = s.Solve(ctx, s.passes, tell("solving"))
	}
	if err != nil {
		return nil, explained(ctx, cmp.Or(d.Origin, d.Name), err)
	}
	return s, nil
}

// explained gives an error of the walk the place of the game's definition.
func explained(ctx context.Context, origin string, err error) error {
	if large, ok := errors.AsType[*reach.TooLargeError](err); ok {
		return &TooLargeError{fmt.Sprintf("%s: %s. It had come to %s", origin, large.Reason, reach.Spell(large.Last)), large.Points}
	}
	if _, ok := errors.AsType[*reach.Mistake](err); ok {
		err = fmt.Errorf("%s: %w", origin, err)
	}
	return cmp.Or(ctx.Err(), error(&engine.DefinitionError{Err: err}))
}

// Place returns that of a rule among the solution's, or −1.
func (s *Solution) Place(name string) int {
	return slices.IndexFunc(s.Rules, func(r engine.Rule) bool { return r.Name == name })
}

func (s *Solution) rulesOfTheWalk() (rules []reach.Rule) {
	for _, r := range s.Rules {
		rules = append(rules, reach.Rule{AfterMove: s.Place(r.AfterMove), AfterPass: s.Place(r.AfterPass), Misere: r.Misere,
			MayPass: func(point int32, hasMove bool) bool {
				return r.PassLegal.Allows(hasMove, Counters(s.At(point)) > 0) || r.PassLegal == engine.WhereMayPass && s.MayPass[point]
			}})
	}
	return rules
}

// A Turn is a move or a pass, with the position that it leaves and the place of the rule that follows.
type Turn struct {
	Pass bool
	To   int32
	Rule int
}

// Turns returns every legal turn from a position under the rule in that place, smallest first.
func (s *Solution) Turns(from int32, place int) (turns []Turn) {
	rule := s.passes[place]
	for _, to := range s.AppendMoves(nil, from) {
		turns = append(turns, Turn{false, to, rule.AfterMove})
	}
	if rule.MayPass(from, turns != nil) {
		turns = append(turns, Turn{true, from, rule.AfterPass})
	}
	slices.SortFunc(turns, func(a, b Turn) int { return Compare(s.At(a.To), s.At(b.To)) })
	return turns
}
