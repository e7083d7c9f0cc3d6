package ask

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"nimpass/build"
	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/machine"
	"nimpass/internal/states"
)

// This file gives a build its default bounds, and finds other bounds to suggest when a build is refused.

// smallCounterBound is a value of --max-counters that gives a small dataset, for a game whose moves split heaps.
const smallCounterBound = 20

// DefaultRuleOf returns the rule under which a game is solved if no rule is named: own if the game's script defines
// may_pass, and otherwise restrictive.
func DefaultRuleOf(game engine.Game) string {
	if definition, _ := engine.DefinitionOf(game); definition.MayPass != nil {
		return "own"
	}
	return DefaultSpec().DefaultRule()
}

// WithDefaults fills in the default game, bounds and rules, where the flags of nimpass build have not set them.
func WithDefaults(p engine.Problem) engine.Problem {
	defaults := DefaultSpec()
	p.Game = cmp.Or(p.Game, engine.Nim())
	definition, _ := engine.DefinitionOf(p.Game)
	p.Bounds.Heaps = cmp.Or(p.Bounds.Heaps, definition.Heaps)
	if b := &p.Bounds; definition.Coordinates != nil {
		if p.Box == nil && p.Starts == nil {
			b.MaxHeap = cmp.Or(b.MaxHeap, defaults.MaxHeap)
		}
	} else if b.MaxCounters == 0 {
		b.Heaps, b.MaxHeap = cmp.Or(b.Heaps, defaults.Heaps), cmp.Or(b.MaxHeap, defaults.MaxHeap)
	}
	if p.Rules == nil && p.Partial {
		p.Rules = []string{DefaultRuleOf(p.Game)}
	} else if p.Rules == nil {
		p.Rules = slices.Compact(append([]string{DefaultRuleOf(p.Game)}, defaults.Rules...))
	}
	return p
}

// A Sizer estimates the cost of a problem as the user typed it. If the problem is refused, the error suggests the
// nearest bounds that would be accepted.
type Sizer struct {
	Typed  engine.Problem                           // without defaults, so that a suggestion adds no needless flag
	Plan   func(engine.Problem) (build.Cost, error) // estimates a build or an export
	Retype func(engine.Bounds) hint.Command         // returns the user's command with other bounds
}

// Cost returns the estimated cost of the typed problem.
func (s Sizer) Cost() (build.Cost, error) {
	cost, err := s.planWith(s.Typed.Bounds)
	return cost, s.explain(err)
}

// AfterFailure is Cost for a problem whose build has failed with the given error. It returns no error if the failure
// has nothing to do with the problem, as when the file exists already.
func (s Sizer) AfterFailure(failure error) (build.Cost, error) {
	// A plan tries a script on only a sample of boards, and a game of states only briefly. In those cases the build
	// knows more than another plan would.
	_, scriptFailed := errors.AsType[*engine.DefinitionError](failure)
	if scriptFailed || engine.HasStates(s.Typed.Game) {
		return build.Cost{}, s.explain(failure)
	}
	return s.Cost()
}

func (s Sizer) planWith(bounds engine.Bounds) (build.Cost, error) {
	s.Typed.Bounds = bounds
	return s.Plan(WithDefaults(s.Typed))
}

// explain adds to a refusal of the typed problem what the user can try.
func (s Sizer) explain(refusal error) error {
	if refusal == nil {
		return nil
	}
	_, leftBounds := errors.AsType[*engine.BoundsError](refusal)
	if _, inScript := errors.AsType[*engine.DefinitionError](refusal); inScript && !leftBounds {
		return withSeedAdvice(refusal, s.Typed)
	}
	if invalid := WithDefaults(s.Typed).Check(); invalid != nil && !errors.Is(invalid, engine.ErrTooLarge) {
		refusal = hint.Usage(refusal)
	}
	// A game of states is bounded by its starting states, and no other choice of those is clearly the one to suggest.
	if engine.HasStates(s.Typed.Game) || s.Typed.Box != nil || s.Typed.Starts != nil {
		return refusal
	}
	if suggestion, found := s.suggest(s.validBounds(refusal)); found {
		return hint.With(refusal, suggestion)
	}
	return refusal
}

// validBounds returns the typed bounds, changed so that no move is known to leave them and they allow no more heaps
// than the game and nimpass do. The result may still be too large to build. For example, --heaps 3 in Kayles, where a
// move can split a heap, becomes --max-counters 20.
func (s Sizer) validBounds(refusal error) engine.Bounds {
	b := s.Typed.Bounds
	outside, leftBounds := errors.AsType[*engine.BoundsError](refusal)
	switch definition, isScript := engine.DefinitionOf(s.Typed.Game); {
	case leftBounds:
		b = outside.Closed
	case isScript:
		b.Heaps = min(b.Heaps, cmp.Or(definition.Heaps, b.Heaps))
	case WithDefaults(s.Typed).Game.Splits():
		b.Heaps, b.MaxCounters = 0, cmp.Or(b.MaxCounters, max(b.MaxHeap, smallCounterBound))
	}
	s.Typed.Bounds = b
	if b.Heaps == 0 && WithDefaults(s.Typed).Bounds.Tight().Heaps > engine.HeapCountLimit {
		b.MaxCounters = engine.HeapCountLimit // Without --heaps, a board can have a heap for each counter.
	}
	b.Heaps = min(b.Heaps, engine.HeapCountLimit)
	return b
}

// suggest returns the hint to build with the given bounds, or with the nearest to them that Plan accepts.
func (s Sizer) suggest(b engine.Bounds) (suggestion hint.Hint, found bool) {
	cost, refusal := s.planWith(b)
	if outside, ok := errors.AsType[*engine.BoundsError](refusal); ok { // Moves leave a second bound too.
		b = outside.Closed
		cost, refusal = s.planWith(b)
	}
	remark := ""
	if large, ok := errors.AsType[*build.TooLargeError](refusal); ok {
		if large.Fits == nil {
			return hint.Hint{Remark: "No bounds would fit."}, true
		}
		b, remark = *large.Fits, "Those are about the largest bounds that would fit. "
		cost, refusal = s.planWith(b)
	}
	remark = strings.TrimSpace(remark + CostRemark(cost))
	return hint.Hint{Commands: []hint.Command{s.Retype(b)}, Costed: true, Remark: remark}, refusal == nil
}

// withSeedAdvice adds a hint to an error in the script of a game of states, if the user chose no seeds, which are the
// states that play starts from. The script was then run on the default seeds, which may include states that it was not
// written for.
func withSeedAdvice(err error, typed engine.Problem) error {
	if !engine.HasStates(typed.Game) || states.Box(typed) != nil || typed.Starts != nil ||
		hint.Of(err) == nil || machine.Failed(err) {
		return err
	}
	const text = "--start STATE or --box STATE, if some states with coordinates up to %d are not positions of the game"
	return hint.With(err, append(hint.Of(err), hint.Advice(text, DefaultSpec().MaxHeap))...)
}
