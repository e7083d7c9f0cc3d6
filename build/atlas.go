package build

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/schema"
)

// Atlas charts the games into an atlas at path, as safely as [Build] writes a
// dataset. Nothing is published unless every chart passes [engine.Chart.Prove].
// The file is the same on any number of cores.
func Atlas(ctx context.Context, path string, spec schema.AtlasSpec, options Options) (schema.Atlas, error) {
	s, err := newSurvey(spec)
	if err != nil {
		return schema.Atlas{}, err
	}
	target, err := claim(path, options)
	if err != nil {
		return schema.Atlas{}, err
	}
	if err := s.search(ctx, roomAt(target.Path), orSilent(options.Progress)); err != nil {
		return schema.Atlas{}, err
	}
	about, err := publish(ctx, target, s, options.Progress)
	atlas, _ := about.(schema.Atlas) // zero after an error
	return atlas, err
}

// A survey is the contents of an atlas.
type survey struct {
	atlas  schema.Atlas // less what only the charts can tell
	sheets []sheet      // in the order of their key
}

// A sheet is one game under one rule.
type sheet struct {
	engine.Chart
	name    string
	ordinal int
}

// newSurvey returns a survey whose charts are blank.
func newSurvey(spec schema.AtlasSpec) (survey, error) {
	games, err := spec.List()
	if err != nil {
		return survey{}, err
	}
	var named []string
	for _, text := range spec.Games {
		if game, _ := engine.ParseGame(text); !slices.Contains(named, game.String()) {
			named = append(named, game.String())
		}
	}
	spec.Games = named
	s := survey{atlas: schema.Atlas{AtlasSpec: spec, ToolVersion: Version}}
	for i, game := range games {
		for _, rule := range spec.Rules {
			s.sheets = append(s.sheets, sheet{engine.Chart{Game: game, Rule: rule}, game.String(), i + 1})
		}
	}
	slices.SortFunc(s.sheets, func(a, b sheet) int { return a.compareKey(b.name, b.Rule) })
	return s, nil
}

func (s sheet) compareKey(game, rule string) int {
	return cmp.Or(cmp.Compare(s.name, game), cmp.Compare(s.Rule, rule))
}

// searchBytes is the most that the search of one chart holds for each unit of
// effort: its steps pay for every byte. BenchmarkAtlas reports the peak.
const searchBytes = 450e6

// search fills the charts in, on as many cores as there is memory for.
func (s survey) search(ctx context.Context, r room, progress engine.Progress) error {
	budget, workers := s.atlas.Budget, runtime.GOMAXPROCS(0)
	if budget.MaxClasses > 0 {
		// Each layer of each level holds two bytes for each smaller heap.
		each := 20e6 + min(searchBytes*float64(budget.Effort), 2*float64(budget.MaxClasses)*float64(budget.MaxHeap)*float64(budget.MaxHeap))
		if each > r.memory {
			return hint.With(fmt.Errorf("with this budget a game may need %s of memory, but %s is free", size(each), size(r.memory)),
				hint.Advice("a lower --effort or --max-heap"))
		}
		workers = int(max(1, min(float64(workers), r.memory/2/each)))
	}
	var rows atomic.Int64
	return s.each(ctx, workers, "solving", progress, func(ctx context.Context, sh *sheet) (err error) {
		sh.Chart, err = budget.Chart(ctx, sh.Game, sh.Rule)
		if err != nil {
			return err
		}
		if err := sh.Prove(ctx); err != nil {
			return cmp.Or(ctx.Err(), failf("%s under %s: %v", sh.name, sh.Rule, err))
		}
		// How far a game goes is known only once it is searched, so the cost is watched as it grows.
		total := float64(rows.Add(int64(sh.rows())))
		if err := r.holds(Cost{Disk: total * float64(30+len(sh.name)), Memory: total * 2 * 24}); err != nil {
			return hint.With(fmt.Errorf("the atlas has grown to %s rows, but %w", number(total), err),
				hint.Advice("fewer games, or a lower --max-heap or --max-classes"))
		}
		return nil
	})
}

// each works on every sheet, several at once, until one fails.
func (s survey) each(outer context.Context, workers int, phase string, progress engine.Progress, work func(context.Context, *sheet) error) error {
	ctx, fail := context.WithCancelCause(outer)
	defer fail(nil)
	var next atomic.Int64
	var group sync.WaitGroup
	var mu sync.Mutex // progress is told by one worker at a time
	done, total := int64(0), int64(len(s.sheets))
	progress(phase, 0, total)
	for range workers {
		group.Go(func() {
			for i := next.Add(1) - 1; i < total && ctx.Err() == nil; i = next.Add(1) - 1 {
				if err := work(ctx, &s.sheets[i]); err != nil {
					fail(err)
				}
				mu.Lock()
				done++
				progress(phase, done, total)
				mu.Unlock()
			}
		})
	}
	group.Wait()
	return cmp.Or(outer.Err(), context.Cause(ctx))
}
