// Package states solves games whose positions are states, which are tuples of coordinates. It translates an
// engine.Problem into a walk of package reach, and gives the walk's errors their context and advice.
package states

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/limit"
	"nimpass/internal/reach"
	"nimpass/internal/script"
	"nimpass/internal/words"
)

// Coordinates returns the names of the coordinates of a game's states, or nil for a game of heaps.
func Coordinates(game engine.Game) []string {
	d, _ := engine.DefinitionOf(game)
	return d.Coordinates
}

// Counters returns the sum of a state's coordinates.
func Counters(state []int) int { return engine.Position(state).Counters() }

// Compare orders states smallest first: by their counters, and then by their coordinates in order.
func Compare(a, b []int) int { return cmp.Or(Counters(a)-Counters(b), slices.Compare(a, b)) }

// Box returns the largest value of each coordinate among a problem's seeds, which are the states that play starts from.
// For example, the box (2, 3) has every state from (0, 0) to (2, 3) as a seed. Box returns nil if the problem lists its
// seeds in p.Starts instead.
func Box(p engine.Problem) []int {
	if p.Bounds.MaxHeap > 0 {
		return slices.Repeat([]int{p.Bounds.MaxHeap}, len(Coordinates(p.Game)))
	}
	return p.Box
}

// Volume returns the number of states in a box, legal or not. For example, the box (2, 3) has 3 × 4 = 12 states.
func Volume(box []int) float64 {
	volume := 1.0
	for _, most := range box {
		volume *= float64(most) + 1
	}
	return volume
}

// statesInBox yields every state of a box, in lexicographic order. It reuses one slice for all the states.
func statesInBox(box []int) iter.Seq[[]int] {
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

// A Solution holds every position that play can reach from the seeds of a problem, with the values of those positions.
type Solution struct {
	*reach.Graph
	Rules  []engine.Rule // as [engine.Rules] lists them
	Values *reach.Values
}

// Solve solves a problem within the memory budget of ctx, and within a limit of mostPoints points. The points are the
// positions, together with the illegal states that the walk has to look at. The argument progress may be nil.
//
// If the game has a mistake, the error is an [engine.DefinitionError]. If play exceeds a limit, the error wraps a
// [limit.Error].
func Solve(ctx context.Context, p engine.Problem, mostPoints int, progress engine.Progress) (*Solution, error) {
	if err := Check(p); err != nil {
		return nil, err
	}
	report := func(phase string, done, total int) {
		if progress != nil {
			progress(phase, int64(done), int64(total))
		}
	}
	job := reach.Job{
		Seeds: slices.Values(p.Starts), Strict: true, MostPoints: mostPoints,
		Progress: func(found int) { report(reach.Exploring, found, engine.UnknownTotal) },
	}
	if box := Box(p); box != nil {
		job.Seeds, job.Strict = statesInBox(box), false
	}
	graph, err := reach.Walk(ctx, gameForWalk(p.Game), job)
	if err != nil {
		return nil, explainError(ctx, p.Game, err)
	}
	s := &Solution{Graph: graph}
	s.Rules, _ = engine.Rules(p.Rules...) // Check has accepted the rules.
	s.noteIfNeverEmpty(p.Game)
	var rules []reach.Rule
	for _, r := range s.Rules {
		rules = append(rules, reach.Rule{Name: r.Name, AfterMove: r.AfterMove, AfterPass: r.AfterPass, Misere: r.Misere,
			AllowsPass: r.PassLegal.Allows, AsksGame: r.PassLegal == engine.WhereMayPass})
	}
	definition, _ := engine.DefinitionOf(p.Game)
	s.Values, err = graph.Solve(ctx, rules, definition.MayPass, func(done, total int) { report("solving", done, total) })
	if err != nil {
		return nil, explainError(ctx, p.Game, err)
	}
	return s, nil
}

// noteIfNeverEmpty prints a note if the rule nonempty is unlikely to do what the user expects. That rule forbids the
// pass only at the state whose coordinates are all 0, and in some games play does not end there. A typical cause is a
// parameter of the game that is written as a coordinate which no move changes.
func (s *Solution) noteIfNeverEmpty(game engine.Game) {
	scripted, isScript := game.(*script.Game)
	isNonempty := func(r engine.Rule) bool { return r.PassLegal == engine.WhileNonempty }
	if !isScript || !slices.ContainsFunc(s.Rules, isNonempty) {
		return
	}
	const rule = "the rule nonempty forbids the pass only at a state of zeros, and "
	const effect = " So a player may still pass when no move is left."
	names := Coordinates(game)
	zeros, hasZeros := s.Find(make([]int, len(names)))
	if unchanged := s.unchangedCoordinate(len(names)); unchanged >= 0 {
		scripted.Note(rule + "no move changes the coordinate " + names[unchanged] + "." + effect +
			" If it is a parameter, make it a constant of the script instead, and set it as in FILE.star:P=4.")
	} else if !hasZeros || s.HasMove(zeros) {
		scripted.Note(rule + "play here never ends at such a state." + effect)
	}
}

// unchangedCoordinate returns the index of a coordinate that is above 0 in some position and that no move changes. It
// returns -1 if there is no such coordinate.
func (s *Solution) unchangedCoordinate(coordinates int) int {
	var slides []reach.Slide
	for i := range coordinates {
		isUsed, changes := false, false
		for point := range s.Positions() {
			n := s.At(point)[i]
			slides = s.AppendSlides(slides[:0], point)
			isUsed = isUsed || n > 0
			changes = slices.ContainsFunc(s.Listed(point), func(to int32) bool { return s.At(to)[i] != n }) ||
				slices.ContainsFunc(slides, func(slide reach.Slide) bool {
					return slide.Step[i] != 0 || slide.Coordinate(i, 0) != n
				})
			if changes {
				break
			}
		}
		if isUsed && !changes {
			return i
		}
	}
	return -1
}

// Check returns the error with which [Solve] would refuse the problem before it asks the game anything, or nil.
func Check(p engine.Problem) error {
	if err := p.Check(); err != nil {
		return err
	}
	if Coordinates(p.Game) == nil {
		return fmt.Errorf("%s is not a game of states", p.Game)
	}
	if volume := Volume(Box(p)); volume > reach.PointLimit {
		const text = "the box of %s has %s states, and the limit is %s"
		reason := fmt.Sprintf(text, p.Game, words.Number(volume), words.Number(reach.PointLimit))
		return withAdvice(&limit.Error{Reason: reason})
	}
	return nil
}

// withAdvice adds advice to the error of an exceeded limit.
func withAdvice(large *limit.Error) error {
	advice := map[limit.Kind]string{
		limit.OnSize: "fewer or smaller states to start from",
		limit.OnMemory: "fewer or smaller states to start from, or more free memory: " +
			"nimpass uses up to half of what is free",
		limit.OnGrowth: "look in the script for a move that raises a coordinate without end",
	}
	return hint.With(large, hint.Advice("%s", advice[large.Kind]))
}

// An IllegalError says that the function legal of a game's script rejects a state that the user has named.
type IllegalError struct {
	Game string
	Text string
}

func (e *IllegalError) Error() string { return e.Text }

// explainError turns an error of the walk into an error for the user. It prefixes a mistake or an exceeded limit with
// the game's origin, such as mine.star:3.
func explainError(ctx context.Context, game engine.Game, err error) error {
	definition, _ := engine.DefinitionOf(game)
	origin := cmp.Or(definition.Origin, definition.Name)
	if _, isShipped := script.ShippedSource(definition.Name); isShipped { // The user has no file of that script.
		origin = definition.Name
	}
	if large, ok := errors.AsType[*limit.Error](err); ok {
		large.Reason = origin + ": " + large.Reason
		if large.Kind != limit.OnMemory {
			large.Reason += ". Play had reached " + reach.FormatState(large.Last)
		}
		return withAdvice(large)
	}
	if mistake, ok := errors.AsType[*reach.Mistake](err); ok && mistake.InSeeds {
		err = &IllegalError{definition.Name, origin + ": " + mistake.Text}
	} else if ok {
		err = fmt.Errorf("%s: %w", origin, err)
	}
	return cmp.Or(ctx.Err(), error(&engine.DefinitionError{Err: err}))
}

// gameForWalk adapts a game to the functions that reach.Walk calls. A script may answer for only some of the states in
// a call, if its reply grows too large. A game that is defined in Go must answer for all the states that it is given.
func gameForWalk(game engine.Game) reach.Game[engine.Option] {
	definition, _ := engine.DefinitionOf(game)
	walked := reach.Game[engine.Option]{Legal: definition.Legal, Coordinates: len(definition.Coordinates)}
	if scripted, ok := game.(*script.Game); ok {
		walked.Options = scripted.OptionsOfFirst
		return walked
	}
	walked.Options = func(_ context.Context, states [][]int) ([][]engine.Option, error) {
		options, err := definition.Options(states)
		if err == nil && len(options) != len(states) {
			return nil, reach.ErrAnswerCount
		}
		return options, err
	}
	return walked
}

// RuleIndex returns the index of the named rule in s.Rules, or -1 if the solution does not have it.
func (s *Solution) RuleIndex(name string) int {
	return slices.IndexFunc(s.Rules, func(r engine.Rule) bool { return r.Name == name })
}

// A Turn is a move or a pass, with the position that it leaves and the index of the rule that follows.
type Turn struct {
	Pass bool
	To   int32
	Rule int
}

// Turns yields every legal turn from a position under the rule s.Rules[ruleIndex], in no particular order.
func (s *Solution) Turns(from int32, ruleIndex int) iter.Seq[Turn] {
	return func(yield func(Turn) bool) {
		rule := s.Rules[ruleIndex]
		afterMove := s.RuleIndex(rule.AfterMove)
		for _, to := range s.Moves(from) {
			if !yield(Turn{false, to, afterMove}) {
				return
			}
		}
		if s.Values.AllowsPass(from, ruleIndex) {
			yield(Turn{true, from, s.RuleIndex(rule.AfterPass)})
		}
	}
}

// CompareTurns orders turns by the positions that they leave, smallest first.
func (s *Solution) CompareTurns(a, b Turn) int { return Compare(s.At(a.To), s.At(b.To)) }
