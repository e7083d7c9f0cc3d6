package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/queries"
	"nimpass/schema"
)

// A Report is what [Verify] found. Its texts quote the file, and may hold any
// character.
type Report struct {
	About  schema.Description // what the file says about itself
	Meta   schema.Meta        // the same, if it is a dataset
	Faults []string           // the first few of each table; none if the file is right
	Notes  []string           // differences that are no fault
}

// impossible lists claims that no file of the format can bear out.
type impossible []string

func (i impossible) Error() string { return strings.Join(i, "; ") }

// Verify checks the structure of a file, and every row: those of a dataset against
// a fresh solve, and those of an atlas by [engine.Chart.Prove].
// An error means that it could not: the file does not open (see
// [schema.OpenFile]), or is too large for this machine. The progress may be nil.
func Verify(ctx context.Context, path string, progress engine.Progress) (report Report, err error) {
	f, err := openCached(ctx, path)
	if err != nil {
		return Report{}, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	report = Report{About: f.About}
	report.Meta, _ = f.About.(schema.Meta)
	for _, added := range f.Added {
		report.Notes = append(report.Notes, fmt.Sprintf("the %s is not part of the format, and was not checked", added))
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

	progress = orSilent(progress)
	c, err := claimed(ctx, f, path, progress)
	if faults, ok := errors.AsType[impossible](err); ok && ctx.Err() == nil {
		report.Faults = faults
		return report, nil
	}
	if err != nil {
		return Report{}, cmp.Or(ctx.Err(), err)
	}
	rows := report.compareAll(ctx, f, c, progress)
	// The comparison has filled the shared pool with pages that it will not read again.
	if err := f.Query(ctx, "PRAGMA shrink_memory", noRows); err != nil {
		return Report{}, err
	}
	_ = paced(progress, "integrity", rows, time.Since(start), func() error {
		report.Faults = append(<-integrity, report.Faults...)
		return nil
	})
	if ctx.Err() != nil {
		return Report{}, ctx.Err()
	}
	return report, nil
}

// openCached opens a file with a large page cache, because integrity_check
// keeps returning to one leaf for each value of an index. Both connections need
// it: they share one pool, and a small cache would take the other's pages.
func openCached(ctx context.Context, path string) (*schema.File, error) {
	f, err := schema.OpenFile(ctx, path)
	if err != nil {
		return nil, err
	}
	if err := f.Query(ctx, "PRAGMA cache_size = -64000", noRows); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func noRows(*sqlx.Rows) error { return nil }

// claimed returns what the file should hold, going by what it says of itself.
func claimed(ctx context.Context, f *schema.File, path string, progress engine.Progress) (contents, error) {
	switch about := f.About.(type) {
	case schema.Meta:
		return claimedLayout(about, path)
	case schema.Atlas:
		return provedSurvey(ctx, f, about, progress)
	}
	return nil, fmt.Errorf("format %d cannot be verified", f.About.Format())
}

// compareExtras notes the extras that are not those of this release. It returns
// the names of those and of the absent ones, whose rows must not be read.
func (r *Report) compareExtras(f *schema.File) map[string]bool {
	want, _ := queries.Extras(f.About) // they were made once when the file was opened
	unknown := make(map[string]bool)
	for _, object := range want {
		unknown[object.Name] = !slices.ContainsFunc(f.Extras, object.Same)
	}
	for _, object := range f.Extras {
		if !slices.ContainsFunc(want, object.Same) {
			r.Notes = append(r.Notes, fmt.Sprintf("the %s %s differs from this release's, and nimpass does not use it", object.Type, object.Name))
		}
	}
	return unknown
}

var errWrongFrame = errors.New("the rules or bounds are not those claimed")

// compareAll adds what differs to the report, and returns the rows of the longest table.
func (r *Report) compareAll(ctx context.Context, f *schema.File, c contents, progress engine.Progress) (longest int64) {
	wrongFrame, skipped := false, r.compareExtras(f)
	_, err := c.produce(ctx, progress, func(t table) error {
		if skipped[t.name] {
			return nil
		}
		if wrongFrame && !t.frame {
			return errWrongFrame // every row would differ
		}
		rows, faults, err := compare(ctx, f, t)
		longest, wrongFrame = max(longest, rows), wrongFrame || t.frame && len(faults) > 0
		if t.note == "" {
			r.Faults = append(r.Faults, faults...)
		} else if len(faults) > 0 {
			r.Notes = append(r.Notes, t.note)
		}
		return err
	})
	if err != nil && !errors.Is(err, errWrongFrame) {
		r.Faults = append(r.Faults, err.Error())
	}
	return longest
}

func checkIntegrity(ctx context.Context, path string) (faults []string) {
	f, err := openCached(ctx, path)
	if err == nil {
		err = f.Query(ctx, fmt.Sprintf("PRAGMA integrity_check(%d)", faultsShown), func(rows *sqlx.Rows) error {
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
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		faults = append(faults, "integrity: "+err.Error())
	}
	return faults
}
