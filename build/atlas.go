package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/machine"
	"nimpass/internal/memory"
	"nimpass/internal/words"
	"nimpass/internal/work"
	"nimpass/schema"
)

// This file makes an atlas, by finding and proving a chart for each game and rule. A chart is everything that an atlas
// knows about one game under one rule (see [engine.Chart]).

// Atlas searches the games of spec and writes their charts to an atlas at path. As with [Build], a failure leaves path
// as it was. Nothing is written unless every chart passes [engine.Chart.Prove]. The file is the same on any number of
// cores.
func Atlas(ctx context.Context, path string, spec schema.AtlasSpec, options Options) (schema.Atlas, error) {
	s, err := newAtlasContents(spec)
	if err != nil {
		return schema.Atlas{}, err
	}
	return s.write(ctx, path, options)
}

// write solves each game under each rule as far as the limits allow, and then publishes the atlas at path.
func (s atlasContents) write(ctx context.Context, path string, options Options) (schema.Atlas, error) {
	target, err := prepareTarget(path, options)
	if err := cmp.Or(err, checkSources(ctx, path, options, s.atlas)); err != nil {
		return schema.Atlas{}, err
	}
	err = machine.WithinMemory(ctx, func(ctx context.Context) error {
		return s.search(ctx, roomAt(target.Path), orSilent(options.Progress))
	})
	if err != nil {
		return schema.Atlas{}, err
	}
	about, err := publish(ctx, path, target, s, options)
	atlas, _ := about.(schema.Atlas) // zero after an error
	return atlas, err
}

// atlasContents are the [contents] of an atlas: a chart for each game under each rule.
type atlasContents struct {
	atlas  schema.Atlas // without the digest and the counts, which produce fills in
	charts []namedChart // sorted by game and then by rule, which is the key of the tables
	// find searches one game under one rule. It is [engine.Budget.Chart], except in tests.
	find func(context.Context, engine.Game, string) (engine.Chart, error)
}

// A namedChart is the chart of one game under one rule, with the name of the game.
type namedChart struct {
	engine.Chart
	name    string
	ordinal int // the number of the game in the atlas's list of games, from 1
}

// newAtlasContents returns contents whose charts have only their game and rule. A build fills the charts in by
// searching, and a verification by reading them from the file. A game that spec names twice is listed once.
func newAtlasContents(spec schema.AtlasSpec) (atlasContents, error) {
	var named []string
	for _, text := range spec.Games {
		game, err := spec.Game(text)
		if err != nil {
			return atlasContents{}, err
		}
		if !slices.Contains(named, game.String()) {
			named = append(named, game.String())
		}
	}
	spec.Games = named
	games, err := spec.List()
	if err != nil {
		return atlasContents{}, err
	}
	s := atlasContents{atlas: schema.Atlas{AtlasSpec: spec, ToolVersion: Version}, find: spec.Budget.Chart}
	s.atlas.Scripts = schema.ScriptsOf(games...)
	if err := checkScripts(s.atlas.Scripts); err != nil {
		return atlasContents{}, err
	}
	for i, game := range games {
		for _, rule := range spec.Rules {
			s.charts = append(s.charts, namedChart{engine.Chart{Game: game, Rule: rule}, game.String(), i + 1})
		}
	}
	slices.SortFunc(s.charts, func(a, b namedChart) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.Rule, b.Rule))
	})
	return s, nil
}

// searchBytes is the most memory that the search of one chart holds for each unit of effort. There is such a limit
// because the search counts steps for every byte that it stores. BenchmarkAtlas reports the measured peak.
// Most games need far less, so this decides only how many searches run at once.
const searchBytes = 450e6

// search finds and proves every chart, on as many cores as there is memory for.
func (s atlasContents) search(ctx context.Context, r room, progress engine.Progress) error {
	budget, workers := s.atlas.Budget, runtime.GOMAXPROCS(0)
	if budget.MaxClasses > 0 {
		// The search keeps layers for each heap size (see engine/atlas_layers.go), and a layer holds two bytes for
		// each smaller heap.
		heaps := float64(budget.MaxHeap)
		bytesPerSearch := 20e6 + min(searchBytes*float64(budget.Effort), 2*float64(budget.MaxClasses)*heaps*heaps)
		workers = int(max(1, min(float64(workers), r.memory/2/bytesPerSearch)))
	}
	var rows atomic.Int64
	solve := func(ctx context.Context, chart *namedChart) (err error) {
		chart.Chart, err = s.find(ctx, chart.Game, chart.Rule)
		if err != nil {
			return err
		}
		err = chart.Prove(ctx)
		if _, inScript := errors.AsType[*engine.DefinitionError](err); inScript {
			return err
		}
		if err != nil {
			return cmp.Or(ctx.Err(), failf("%s under %s: %v", chart.name, chart.Rule, err))
		}
		// The size of a chart is known only after its search, so the total cost is checked after each chart.
		total := float64(rows.Add(int64(chart.rowCount())))
		if err := r.checkFits(Cost{Disk: total * float64(30+len(chart.name)), Memory: total * 2 * 24}); err != nil {
			return hint.With(fmt.Errorf("the atlas has grown to %s rows, but %w", words.Number(total), err),
				hint.Advice("fewer games, or a lower --max-heap or --max-classes"))
		}
		return nil
	}
	err := s.forEachChart(ctx, workers, "solving", progress, solve)
	if exceeded := memory.Exceeded(ctx, err); exceeded != nil {
		return hint.With(exceeded, hint.Advice("fewer games, a lower --effort, --max-heap or --max-classes, "+
			"or more free memory"))
	}
	return err
}

// forEachChart runs job on every chart, with up to the given number of workers at once, until a job fails.
func (s atlasContents) forEachChart(ctx context.Context, workers int, phase string, progress engine.Progress,
	job func(context.Context, *namedChart) error) error {
	report := func(done int) { progress(phase, int64(done), int64(len(s.charts))) }
	return work.Each(ctx, len(s.charts), workers, report, func(ctx context.Context, i int) error {
		return job(ctx, &s.charts[i])
	})
}
