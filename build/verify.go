package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/limit"
	"nimpass/internal/machine"
	"nimpass/internal/memory"
	"nimpass/internal/script"
	"nimpass/schema"
)

// A Report is the result of [Verify]. Its faults and notes quote text from the file, so they may contain any character,
// including control characters.
type Report struct {
	About  schema.Description // what the file says about itself
	Faults []string           // the first few faults of each table; empty if the file is correct
	Notes  []string           // differences that are not faults, such as a table that a user added
	// Reread is set if the faults have one cause only: the file is as a release 1.x built it, but its script now means
	// something else or is refused.
	Reread *Reread

	stoppedBy error // the error that kept the game from being solved or proved again, if there was one
}

// Reread describes a file whose script is read differently now than by the release that built the file.
type Reread struct {
	Release string // the release that built the file
	Refusal error  // why the script now fails; nil if it runs, and gives another game
}

// fileFaults is an error that lists what is wrong with a file. [Verify] puts these faults in its report. Any other
// error means that the verification itself could not be completed.
type fileFaults []string

func (f fileFaults) Error() string { return strings.Join(f, "; ") }

// A causedFault is a fault that was an error at first, and still has that error.
type causedFault struct {
	fileFaults
	cause error
}

func (f causedFault) Unwrap() error { return f.fileFaults }

// asFault turns an error from reading or checking the file into a [fileFaults]. It returns err unchanged if err is nil,
// if the machine is to blame, or if the work was cancelled.
func asFault(err error) error {
	if err == nil || machine.Failed(err) || errors.Is(err, context.Canceled) {
		return err
	}
	return causedFault{fileFaults{err.Error()}, err}
}

// asFaultOfDataset is like asFault, but attributes the fault to the table dataset, which names the game and its bounds.
func asFaultOfDataset(err error) error {
	if faults, ok := errors.AsType[fileFaults](asFault(err)); ok {
		return causedFault{fileFaults{"dataset: " + faults.Error()}, err}
	}
	return err
}

// add appends the faults in err to the report and returns nil, if err is a [fileFaults]. It returns any other error.
func (r *Report) add(err error) error {
	faults, ok := errors.AsType[fileFaults](err)
	if !ok {
		return err
	}
	r.Faults = append(r.Faults, faults...)
	if caused, ok := errors.AsType[causedFault](err); ok {
		r.stoppedBy = cmp.Or(r.stoppedBy, caused.cause)
	}
	return nil
}

// VerifyOptions adjust [Verify]. The zero value is ready to use.
type VerifyOptions struct {
	Progress engine.Progress // may be nil
	// RunScripts lets the scripts that the file carries run. A script cannot touch any file, but can take any amount
	// of memory.
	RunScripts bool
	Print      func(line string) // receives each line that a script prints; may be nil
}

// Verify checks the structure of a file and every row in it. It compares a dataset with a fresh solve, proves an atlas
// with [engine.Chart.Prove], and proves sheets with [engine.ProveSheets]. The options may be nil.
//
// Stored code, such as a query or a proof program, must be that of some release. Prose is not judged.
//
// Anything wrong with the rows, the code or the structure is listed in the report, and is not an error. An error means
// that the file could not be checked: it does not open (see [schema.OpenFile]), it is too large for this machine, or a
// script that it carries would have to be run. In the last case the error wraps [schema.ErrScriptNotRun].
func Verify(ctx context.Context, path string, options *VerifyOptions) (report Report, err error) {
	f, err := openCached(ctx, path)
	if err != nil {
		return Report{}, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	checked := checkedFile{File: f, VerifyOptions: *cmp.Or(options, &VerifyOptions{})}
	checked.Progress = orSilent(checked.Progress)
	report, err = checked.verify(ctx, path)
	if (err != nil || report.Faults != nil) && ctx.Err() == nil && checked.mayBeReread() {
		report, err = checked.verifyAsRelease1(ctx, path, report, err)
	}
	// The integrity check opens the file a second time. If this last read succeeds, both have seen the same state.
	errOfLastRead := f.Read(ctx, "SELECT 1", noRows)
	err = cmp.Or(f.Disturbance(), err, errOfLastRead)
	if exceeded := memory.Exceeded(ctx, cmp.Or(err, ctx.Err())); exceeded != nil {
		err = exceeded
	}
	large, _ := errors.AsType[*limit.Error](err)
	switch {
	case large != nil && large.Kind == limit.OnMemory:
		return Report{}, hint.With(fmt.Errorf("cannot verify %s: %w", path, err), moreMemory)
	case ctx.Err() != nil:
		return Report{}, ctx.Err()
	case err != nil:
		return Report{}, fmt.Errorf("cannot verify %s: %w", path, err)
	}
	return report, nil
}

// verify checks the file once, with one reading of its scripts.
func (f checkedFile) verify(ctx context.Context, path string) (Report, error) {
	report := Report{About: f.About}
	for _, added := range f.Additions {
		report.Notes = append(report.Notes, notChecked(added.String()))
	}
	f.loaded = new([]engine.Game)
	defer func() { script.Close(*f.loaded...) }()
	err := machine.WithinMemory(ctx, func(ctx context.Context) error {
		err := report.check(ctx, f, path)
		if errors.Is(err, engine.ErrTooLarge) {
			return err
		}
		// If the memory budget cut the check short, the faults that it found may be false, so the check fails.
		return cmp.Or(ctx.Err(), err)
	})
	return report, err
}

var moreMemory = hint.Advice("the same command with more free memory")

// verifyCacheBytes returns the size of SQLite's page cache in each of the two connections that a verification opens.
// With little memory the caches are smaller, so that they leave room for solving the game again.
func verifyCacheBytes() float64 { return min(64_000<<10, machine.UsableMemory()/32) }

// check compares every table with its expected rows, and meanwhile runs SQLite's integrity check.
func (r *Report) check(ctx context.Context, checked checkedFile, path string) error {
	f, progress := checked.File, checked.Progress
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	checked.bytes = float64(info.Size())
	need, free := 2*min(checked.bytes, verifyCacheBytes())+checked.memoryForContents(), machine.UsableMemory()
	if need > free {
		reason := fmt.Sprintf("that takes about %s of memory, and %s is free", formatBytes(need), formatBytes(free))
		return &limit.Error{Kind: limit.OnMemory, Reason: reason}
	}

	// SQLite checks its own structures on a second connection, and so on another core.
	start := time.Now()
	background, cancel := context.WithCancel(ctx)
	integrity := make(chan error, 1)
	var checking sync.WaitGroup
	startIntegrityCheck := sync.OnceFunc(func() {
		checking.Go(func() { integrity <- checkIntegrity(background, path) })
	})
	if !machine.HasFewOpenFiles() {
		startIntegrityCheck()
	}
	defer func() {
		cancel()
		checking.Wait()
	}()

	c, err := checked.expectedContents(ctx)
	if err != nil {
		return r.add(err)
	}
	rows, err := r.compareAll(ctx, f, c, progress)
	if err != nil {
		return err
	}
	// The comparison has filled the shared page cache with pages that it will not read again. Free those pages for the
	// integrity check.
	if err := f.Query(ctx, "PRAGMA shrink_memory", noRows); err != nil {
		return err
	}
	startIntegrityCheck()
	// Damage to the structure explains any wrong rows, so the faults of the integrity check are listed first.
	rowFaults := r.Faults
	r.Faults = nil
	waitForIntegrity := func() error { return <-integrity }
	err = r.add(withEstimatedProgress(progress, "integrity", rows, time.Since(start), waitForIntegrity))
	r.Faults = append(r.Faults, rowFaults...)
	return err
}

// openCached opens a file with a large page cache. SQLite's integrity_check needs that, because it keeps returning to
// one leaf page for each value in an index. The other connection needs it too: the two share one pool of pages, and a
// connection with a small cache would take pages from the other.
func openCached(ctx context.Context, path string) (*schema.File, error) {
	f, err := schema.OpenFile(ctx, path)
	if err != nil {
		return nil, err
	}
	if err := f.Query(ctx, fmt.Sprint("PRAGMA cache_size = ", -int(verifyCacheBytes()/1024)), noRows); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

func noRows(*sqlx.Rows) error { return nil }

// checkIntegrity runs SQLite's integrity check, and returns any damage that it finds as a [fileFaults].
func checkIntegrity(ctx context.Context, path string) error {
	var faults fileFaults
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
	switch {
	case machine.Failed(err):
		return err
	case err != nil:
		return append(faults, "integrity: "+err.Error())
	case faults != nil:
		return faults
	}
	return nil
}
