package build

import (
	"context"
	"database/sql"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/schema"
)

// provedSurvey reads the charts of an atlas and proves them, with no search. It
// reads leniently: the rows that proved charts give are afterwards compared with
// those of the file, which finds whatever was passed over.
func provedSurvey(ctx context.Context, f *schema.File, about schema.Atlas, progress engine.Progress) (survey, error) {
	s, err := newSurvey(about.AtlasSpec)
	if err != nil {
		return s, impossible{"dataset: " + err.Error()}
	}
	s.atlas.ToolVersion = about.ToolVersion
	if err := s.read(ctx, f); err != nil {
		return s, impossible{err.Error()}
	}
	var mu sync.Mutex
	var faults impossible
	err = s.each(ctx, runtime.GOMAXPROCS(0), "proving", progress, func(ctx context.Context, sh *sheet) error {
		err := sh.withinBudget(about.Budget)
		if err == nil {
			err = sh.Prove(ctx)
		}
		if err != nil {
			mu.Lock()
			defer mu.Unlock()
			faults = append(faults, fmt.Sprintf("%s under %s: %v", sh.name, sh.Rule, err))
		}
		return nil
	})
	if err != nil || faults == nil {
		return s, err
	}
	slices.Sort(faults)
	if len(faults) > faultsShown {
		faults = append(faults[:faultsShown], fmt.Sprintf("%d more games are wrong", len(faults)-faultsShown))
	}
	return s, faults
}

// withinBudget checks what can be told, without a search, of why a search stopped.
func (s sheet) withinBudget(b engine.Budget) error {
	switch {
	case len(s.Plain) > b.MaxHeap+1 || len(s.Classes) > b.MaxClasses:
		return fmt.Errorf("it goes beyond %d heaps or %d classes, which were the budget", b.MaxHeap, b.MaxClasses)
	case !slices.Contains([]engine.Stop{"", engine.AtMaxHeap, engine.AtMaxClasses, engine.AtEffort}, s.Stopped),
		s.Stopped == engine.AtMaxHeap && len(s.HeapClasses) != b.MaxHeap+1:
		return fmt.Errorf("it cannot have stopped at %.70q", s.Stopped)
	}
	return nil
}

// read has SQLite join each column of a game into one text, which is several
// times quicker than fetching the rows. NULLs drop out.
func (s survey) read(ctx context.Context, f *schema.File) error {
	for _, t := range []struct {
		name, columns string
		take          func(c *engine.Chart, lists []string)
	}{
		{"games", `coalesce(stopped, ''), printf('%d,%d,%d,%d,%d,%d', class_preperiod, class_period, preperiod, period, plain_preperiod, plain_period), ''`, takeGame},
		{"sequences", `group_concat(plain), group_concat(value), group_concat(class)`, func(c *engine.Chart, lists []string) {
			c.Plain, c.Values, c.HeapClasses = numbers(lists[0], ","), numbers(lists[1], ","), numbers(lists[2], ",")
		}},
		{"classes", `group_concat(heaps), group_concat(value), group_concat(plain)`, takeClasses},
		{"class_sums", `group_concat(sum), '', ''`, func(c *engine.Chart, lists []string) {
			c.Sums = slices.Collect(slices.Chunk(numbers(lists[0], ","), max(1, len(c.Classes))))
		}},
	} {
		err := f.Query(ctx, `SELECT game, rule, `+t.columns+` FROM `+t.name+` GROUP BY game, rule`, func(rows *sqlx.Rows) error {
			for rows.Next() {
				var game, rule string
				var lists [3]sql.NullString
				if err := rows.Scan(&game, &rule, &lists[0], &lists[1], &lists[2]); err != nil {
					return err
				}
				if i, ok := slices.BinarySearchFunc(s.sheets, game, func(sh sheet, game string) int { return sh.compareKey(game, rule) }); ok {
					t.take(&s.sheets[i].Chart, []string{lists[0].String, lists[1].String, lists[2].String})
				}
			}
			return nil
		})
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
	}
	return nil
}

func takeGame(c *engine.Chart, lists []string) {
	c.Stopped = engine.Stop(lists[0])
	n := numbers(lists[1], ",")
	for i, period := range []*engine.Period{&c.ClassPeriod, &c.ValuePeriod, &c.PlainPeriod} {
		*period = engine.Period{Start: n[2*i], Length: n[2*i+1]}
	}
}

func takeClasses(c *engine.Chart, lists []string) {
	boards, values, plains := strings.Split(lists[0], ","), numbers(lists[1], ","), numbers(lists[2], ",")
	for i := range min(len(boards), len(values), len(plains)) {
		heaps := slices.DeleteFunc(numbers(boards[i], "+"), func(heap int) bool { return heap == 0 })
		c.Classes = append(c.Classes, engine.Class{Smallest: heaps, Value: values[i], Plain: plains[i]})
	}
}

// numbers reads what is no number as -1, which no proof accepts.
func numbers(list, separator string) (all []int) {
	for field := range strings.SplitSeq(list, separator) {
		if n, err := strconv.Atoi(field); err == nil {
			all = append(all, n)
		} else if list != "" {
			all = append(all, -1)
		}
	}
	return all
}
