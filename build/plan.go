package build

import (
	"cmp"
	"errors"

	"nimpass/engine"
	"nimpass/internal/draft"
	"nimpass/internal/states"
	"nimpass/schema"
)

// positionLimit is the most positions that a build stores. Outside Nim it is also the most that a build solves.
const positionLimit = 2_000_000_000

// A TooLargeError says why a build was refused as too large, and which smaller build would fit.
type TooLargeError struct {
	Reason string
	Fits   *engine.Bounds // the same bounds with one of them lowered, or nil if there is no such suggestion
}

func (e *TooLargeError) Error() string { return e.Reason }

// Unwrap returns [engine.ErrTooLarge], so that one test finds every refusal of work that is too large.
func (e *TooLargeError) Unwrap() error { return engine.ErrTooLarge }

// Plan estimates the cost of a build at path without starting the build. If the build is too large, the error wraps
// [engine.ErrTooLarge]. For a game of heaps, or for a lack of disk space, that error is a [TooLargeError]. The memory
// for a game of states is checked only during the build.
func Plan(path string, problem engine.Problem) (Cost, error) {
	return planWith(path, problem, asSQLite)
}

// A fileType is the type of file that a dataset is written to.
type fileType int

const (
	asSQLite  fileType = iota
	asParquet          // A Parquet file has only the table positions.
)

func planWith(path string, problem engine.Problem, as fileType) (Cost, error) {
	target, err := draft.NewTarget(path, true)
	if err := cmp.Or(checkSolvable(problem), err); err != nil {
		return Cost{}, err
	}
	return layoutFor(states.Coordinates(problem.Game)).dryRun(problem, roomAt(target.Path), as)
}

// checkSolvable returns an error if the problem is invalid, so that no machine could solve it. A problem that is merely
// too large passes, because planning reports that case with a suggestion of smaller bounds.
func checkSolvable(problem engine.Problem) error {
	err := cmp.Or(checkScripts(schema.ScriptsOf(problem.Game)), problem.Check())
	if !errors.Is(err, engine.ErrTooLarge) {
		return err
	}
	return nil
}
