package build

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"nimpass/engine"
	"nimpass/internal/machine"
	"nimpass/schema"
)

// This file verifies an atlas, by proving the charts that it stores. A chart is everything that an atlas knows about
// one game under one rule (see [engine.Chart]).

// provedAtlas reads the charts of an atlas from the file and proves them, without searching again. The reading is
// lenient, and may skip a row that makes no sense. That is safe, because the caller then regenerates every row from the
// proved charts and compares those rows with the file.
func provedAtlas(ctx context.Context, f checkedFile, about schema.Atlas) (contents, error) {
	for _, name := range about.Games {
		game, err := f.loadGame(ctx, name)
		if err != nil {
			return nil, err
		}
		about.Defined = append(about.Defined, game)
	}
	s, err := newAtlasContents(about.AtlasSpec)
	if err != nil {
		return s, asFaultOfDataset(err)
	}
	s.atlas.ToolVersion = about.ToolVersion
	charts := make([]*engine.Chart, len(s.charts))
	for i := range charts {
		charts[i] = &s.charts[i].Chart
	}
	if err := schema.ReadCharts(ctx, f.File, charts...); err != nil {
		return s, asFault(err)
	}
	var mu sync.Mutex
	var faults fileFaults
	workers := runtime.GOMAXPROCS(0)
	err = s.forEachChart(ctx, workers, "proving", f.Progress, func(ctx context.Context, chart *namedChart) error {
		err := chart.withinBudget(about.Budget)
		if err == nil {
			err = chart.Prove(ctx)
		}
		if machine.Failed(err) {
			return err
		}
		if _, inScript := errors.AsType[*engine.DefinitionError](err); inScript {
			return asFault(err)
		}
		if err != nil {
			mu.Lock()
			defer mu.Unlock()
			faults = append(faults, fmt.Sprintf("%s under %s: %v", chart.name, chart.Rule, err))
		}
		return nil
	})
	if err != nil || faults == nil {
		return s, err
	}
	slices.Sort(faults)
	return s, fileFaults(firstFaults(faults, "games"))
}

// withinBudget checks that the chart is no larger than the budget allows, and that its stated reason for stopping is
// plausible. To check the reason fully would take a new search.
func (s namedChart) withinBudget(b engine.Budget) error {
	switch {
	case len(s.Plain) > b.MaxHeap+1 || len(s.Classes) > b.MaxClasses:
		return fmt.Errorf("the stored results exceed the limits that the file records for the search: heaps up to "+
			"%d, and at most %d classes",
			b.MaxHeap, b.MaxClasses)
	case !slices.Contains([]engine.Stop{engine.Solved, engine.AtMaxHeap, engine.AtMaxClasses, engine.AtEffort}, s.Stopped),
		s.Stopped == engine.AtMaxHeap && len(s.HeapClasses) != b.MaxHeap+1:
		return fmt.Errorf("its search cannot have stopped for the stored reason %.70q", s.Stopped)
	}
	return nil
}
