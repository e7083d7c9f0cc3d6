package build

import (
	"context"

	"nimpass/engine"
	"nimpass/queries"
	"nimpass/schema"
)

// A layout is how the positions of a dataset are laid out in a file: how a position gets its id and its text, which
// tables hold the moves, and what all that costs. There are two layouts:
//
//   - [heapLayout] is for games whose positions are boards of heaps. The positions and their ids follow from the
//     bounds, so a build is sized first and solved while it is written.
//   - [stateLayout] is for games of states. The positions are whatever play reaches, so the game is solved in memory
//     first, and only then sized and written.
//
// The first group of methods starts a job. These methods do not read their receiver, so they can be called on the empty
// layout that [layoutFor] returns. The contents that they return carry a filled-in layout, which the other methods
// need.
type layout interface {
	// plan returns the contents of a problem's dataset and the cost of writing them, or an error if they do not fit in
	// r. The problem must have passed checkSolvable.
	plan(ctx context.Context, p engine.Problem, r room, as fileType, progress engine.Progress) (datasetContents, Cost,
		error)
	// dryRun is like plan, but returns only the cost, and never takes long.
	dryRun(p engine.Problem, r room, as fileType) (Cost, error)
	// contentsToVerify returns what the file f should hold, given that it describes itself as m and claims to solve p.
	contentsToVerify(ctx context.Context, f checkedFile, m schema.Meta, p engine.Problem) (datasetContents, error)
	// contentsToExport returns the contents of an existing dataset of p, without solving p. The caller must supply a
	// solver that reads the rows from the file.
	contentsToExport(file *schema.Dataset, p engine.Problem) (datasetContents, error)

	// cost estimates what it takes to write d as the given type of file.
	cost(d datasetContents, as fileType) Cost
	// identify sets the text of a row, and also its id if the solver has not. The argument heaps has the row's nonzero
	// slots in reverse order, which for a board are its heaps in ascending order.
	identify(r *row, heaps engine.Position)
	// canHold reports whether slots that were read from a file can be a position of this layout.
	canHold(slots []int) bool
	// carries reports whether a file of this layout stores the shipped query q.
	carries(q queries.Query) bool
	// weightRows emits the rows of the table id_weights.
	weightRows(emit emitter)
	// heapRows emits the rows of the table heap_values.
	heapRows(ctx context.Context, progress engine.Progress, emit emitter) error
	// moveTables returns the tables that hold the moves of d, which must not be partial. If the number of moves is not
	// yet in d.meta, producing the tables' rows stores that number in *moves.
	moveTables(d datasetContents, progress engine.Progress, moves *int64) []tableRows
	// widestDelta returns an upper bound on the range of the differences between consecutive cells of the named integer
	// column in a Parquet file. It may return 0 for a column whose differences are always small. See deltaBits.
	widestDelta(column string) float64
}

// layoutFor returns the empty layout for a game whose states have the named coordinates. A game of heaps has none.
func layoutFor(coordinates []string) layout {
	if coordinates == nil {
		return &heapLayout{}
	}
	return &stateLayout{}
}
