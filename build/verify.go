package build

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/schema"
)

// A Report is what [Verify] found. Its texts quote the file, and may hold any
// character.
type Report struct {
	Meta   schema.Meta // what the file says about itself
	Faults []string    // the first few of each table; none if the file is right
	Notes  []string    // differences that are no fault
}

// Verify checks the structure of a dataset, and every row against a fresh solve.
// An error means that it could not: the file does not open as a dataset (see
// [schema.Open]), or is too large for this machine. The progress may be nil.
func Verify(ctx context.Context, path string, progress engine.Progress) (report Report, err error) {
	d, err := openCached(ctx, path)
	if err != nil {
		return Report{}, err
	}
	defer func() { err = errors.Join(err, d.Close()) }()
	report = Report{Meta: d.Meta}
	for _, added := range d.Added {
		report.Notes = append(report.Notes, fmt.Sprintf("the %s is not part of the format, and was not checked", added))
	}
	c, err := contentsOf(d, path, progress)
	if err != nil {
		report.Faults = []string{"dataset: " + err.Error()}
		return report, nil
	}

	// SQLite checks its own structures on a second connection, and so on another core.
	start := time.Now()
	background, cancel := context.WithCancel(ctx)
	integrity := make(chan []string, 1)
	go func() {
		integrity <- checkIntegrity(background, path)
		close(integrity)
	}()
	defer func() {
		cancel()
		<-integrity
	}()

	if err := c.compareAll(ctx, d, &report); err != nil {
		return Report{}, err
	}
	_ = c.paced("integrity", time.Since(start), func() error {
		report.Faults = append(<-integrity, report.Faults...)
		return nil
	})
	if ctx.Err() != nil {
		return Report{}, ctx.Err()
	}
	return report, nil
}

// openCached opens a dataset with a large page cache, because integrity_check
// keeps returning to one leaf for each value of an index. Both connections need
// it: they share one pool, and a small cache would take the other's pages.
func openCached(ctx context.Context, path string) (*schema.Dataset, error) {
	d, err := schema.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	if err := d.Query(ctx, "PRAGMA cache_size = -32000", func(*sqlx.Rows) error { return nil }); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// contentsOf returns what the dataset should hold, if what it claims is possible.
func contentsOf(d *schema.Dataset, path string, progress engine.Progress) (*contents, error) {
	problem, err := problemOf(d.Spec)
	if err != nil {
		return nil, err
	}
	c, err := newContents(problem, progress)
	if err != nil {
		return nil, fmt.Errorf("no dataset has these bounds: %w", err)
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	// No row is as short as a byte, so this spares solving what cannot be there.
	least := c.estimate.Positions
	if problem.Partial {
		least = float64(problem.Bounds.Tight().MaxHeap)
	}
	if least > float64(info.Size()) {
		return nil, fmt.Errorf("its bounds (%s) give more rows than the file has bytes", d.Bounds())
	}
	// These two may differ between releases.
	c.meta.ToolVersion = d.ToolVersion
	c.deriveMoves(d.MovesDerived)
	return c, nil
}

func (c *contents) compareAll(ctx context.Context, d *schema.Dataset, report *Report) error {
	check := func(tables []table) error {
		for _, t := range tables {
			faults, err := compare(ctx, d, t)
			report.Faults = append(report.Faults, faults...)
			if err != nil {
				return err
			}
		}
		return nil
	}
	err := check(c.frame())
	// With other rules or bounds than it claims, every row would differ.
	if err == nil && len(report.Faults) == 0 {
		if _, err := (room{math.Inf(1), freeMemory()}).admit(c.problem); err != nil {
			return fmt.Errorf("cannot solve %s afresh: %w", d.Bounds(), err)
		}
		err = check(c.results())
	}
	if err == nil {
		var differences []string
		if differences, err = compare(ctx, d, queriesTable); len(differences) > 0 {
			report.Notes = append(report.Notes, "the stored queries differ from this release's; nimpass runs its own, but read the stored ones before you run them")
		}
	}
	if err != nil && ctx.Err() == nil {
		report.Faults = append(report.Faults, err.Error())
	}
	return ctx.Err()
}

func checkIntegrity(ctx context.Context, path string) (faults []string) {
	d, err := openCached(ctx, path)
	if err == nil {
		err = d.Query(ctx, fmt.Sprintf("PRAGMA integrity_check(%d)", faultsShown), func(rows *sqlx.Rows) error {
			for rows.Next() {
				var line string
				if err := rows.Scan(&line); err != nil {
					return err
				}
				for part := range strings.SplitSeq(line, "\n") {
					if part != "ok" && !strings.HasPrefix(part, "*** in database") {
						faults = append(faults, "integrity: "+part)
					}
				}
			}
			return nil
		})
		err = errors.Join(err, d.Close())
	}
	if err != nil {
		faults = append(faults, "integrity: "+err.Error())
	}
	return faults
}
