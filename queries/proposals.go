package queries

import (
	"cmp"
	"errors"
	"slices"

	"nimpass/engine"
	"nimpass/internal/input"
	"nimpass/schema"
)

// Datasets proposes datasets of the same game as base that would answer the question in full. The first proposal is the
// most similar to base, and the last is the smallest. Any of them may be too large to build. Datasets returns an error
// if no dataset can answer.
func (q Query) Datasets(base schema.Spec, args map[string]string) ([]schema.Spec, error) {
	n, err := q.parseArgs(base.DefaultRule(), args)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(n.checkValues(), n.checkStates(base)); err != nil {
		return nil, err
	}
	return n.proposeDatasets(base), nil
}

// proposeDatasets implements [Query.Datasets]. The nearest proposal is base, extended with the positions and rules of
// the question. The smallest proposal keeps only what the question needs.
func (n need) proposeDatasets(base schema.Spec) []schema.Spec {
	nearest := base.Within(n.widenBounds(base.Limits()))
	nearest.Partial, nearest.MaxValue, nearest.Rules = false, 0, slices.Clone(base.Rules)
	if n.states != nil { // The only way to be sure that a dataset has these states is to make them its seeds.
		nearest.MaxHeap, nearest.Box, nearest.Starts = 0, nil, nil
		for _, state := range n.states {
			nearest.Starts = append(nearest.Starts, input.StoredState(state))
		}
	}
	stored, _ := engine.Rules(base.Rules...) // The result is empty if a rule is unknown.
	for _, name := range n.rules {
		isStored := slices.ContainsFunc(stored, func(r engine.Rule) bool { return r.Name == name })
		if !isStored && !slices.Contains(nearest.Rules, name) {
			nearest.Rules = append(nearest.Rules, name)
		}
	}

	smallest := nearest
	if len(n.rules) > 0 {
		smallest.Rules = slices.Compact(slices.Clone(n.rules))
	}
	if len(n.boards) > 0 && !n.Header.DependsOnBounds {
		smallest = smallest.Within(n.tightestBounds(base))
	}
	smallest = n.partialIfPossible(smallest)
	if !base.Partial {
		return []schema.Spec{nearest, smallest}
	}
	// A whole dataset with the bounds of a partial file is often too large to build. So the nearest proposal is kept
	// only if it can be partial too.
	nearest.Rules = smallest.Rules
	if smallest.Partial && smallest.Rules[0] == base.Rules[0] {
		nearest.Partial, nearest.MaxValue = true, max(base.MaxValue, n.value)
		return []schema.Spec{nearest, smallest}
	}
	return []schema.Spec{smallest}
}

// widenBounds raises the bounds just enough to include every board of the question.
func (n need) widenBounds(b engine.Bounds) engine.Bounds {
	for _, board := range n.boards {
		b = b.Holding(board)
	}
	return b
}

// tightestBounds returns the smallest bounds that include the question's boards and are closed under the game's moves.
func (n need) tightestBounds(base schema.Spec) engine.Bounds {
	b := n.widenBounds(engine.Bounds{Heaps: 1, MaxHeap: 1, MaxCounters: 1})
	game, err := engine.ParseGame(base.Game)
	if err != nil {
		// The game is a script, whose moves are unknown here. All that is known is that the bounds of base were closed.
		return n.widenBounds(base.Limits())
	}
	if game.Splits() {
		b.Heaps = 0 // A split adds a heap, so only the counters can limit the number of heaps.
	} else if b.MaxCounters/b.Heaps == b.MaxHeap {
		b.MaxCounters = 0 // The other two bounds already imply this bound.
	}
	return b
}

// partialIfPossible returns a partial version of a whole dataset, keeping only the values up to the one asked about, if
// that version could still answer the question. Otherwise it returns whole unchanged.
func (n need) partialIfPossible(whole schema.Spec) schema.Spec {
	s := whole
	s.Partial, s.MaxValue = true, n.value
	// A tiny problem in Nim tests whether these rules allow a partial dataset. Nim only stands in for the real game,
	// so it does not matter that Nim has no may_pass.
	trial := engine.Problem{Game: engine.Nim(), Rules: s.Rules, Bounds: engine.Bounds{MaxCounters: 1}, Partial: true}
	refusal := trial.Check()
	canBePartial := refusal == nil || errors.Is(refusal, engine.ErrNoMayPass)
	// A query that takes no rule and no value, such as known-results, gives a fuller answer from a whole file.
	if len(n.rules) == 0 || n.needsRows() || n.missingFromPartial(s) != "" || !canBePartial {
		return whole
	}
	return s
}
