package plot

import (
	"context"
	"math"
	"slices"

	"nimpass/internal/memory"
)

// cells holds the points of a panel, as a list if there are few and otherwise as a grid. Where several points fall
// into one cell, the cell shows the one that stands out most (see [colouring.standsOut]).
type cells struct {
	colours       *colouring
	list          []point // in the order in which marks lie on each other (see [colouring.liesAbove])
	grid          []uint8 // row by row, starting at the lowest y: the ink of each cell, or 0 if it is empty
	columns, rows bins

	separable      bool // each axis has at most maxCells different numbers
	shared         bool // different points share a cell
	severalNumbers bool // some point has several numbers
}

// bins divides an axis into equal parts, which are the columns or the rows of a grid.
type bins struct {
	count  int
	width  float64 // as a share of the axis
	merges bool    // different numbers can fall into one bin
}

// coarseBins is the number of bins for an axis that has more than maxCells different numbers. Each bin is then about a
// pixel of a PNG.
const coarseBins = 768

func binsOf(a axis, numbers spread) bins {
	limit := float64(coarseBins)
	if numbers.isFew() || a.step > 0 && a.cells() <= maxCells {
		limit = maxCells
	}
	if a.step == 0 {
		return bins{int(limit), 1 / limit, true}
	}
	// Each bin has the same number of cells. Otherwise the fuller bins would show as stripes.
	perBin := math.Ceil(a.cells() / limit)
	return bins{int(math.Ceil(a.cells() / perBin)), perBin / a.cells(), perBin > 1}
}

func (b bins) index(fraction float64) int { return max(0, min(int(fraction/b.width), b.count-1)) }

// gatherCells is the second pass over the points of a panel. A point outside the axes must not be among them.
func gatherCells(ctx context.Context, p *panel, s *survey, colours *colouring) (*cells, error) {
	c := &cells{colours: colours, separable: s.x.isFew() && s.y.isFew()}
	if s.spots != nil {
		c.keepList(p, s.spots)
		return c, nil
	}
	c.columns, c.rows = binsOf(p.x, s.x), binsOf(p.y, s.y)
	var err error
	if c.grid, err = memory.Make[uint8](ctx, c.columns.count*c.rows.count); err != nil {
		return nil, err
	}
	merges := c.columns.merges || c.rows.merges
	return c, p.points(func(at point) {
		cell := &c.grid[c.rows.index(p.y.fraction(at.y))*c.columns.count+c.columns.index(p.x.fraction(at.x))]
		ink := colours.ink(at.z)
		if *cell != 0 {
			c.shared = c.shared || merges
			c.severalNumbers = c.severalNumbers || !merges && *cell != ink
		}
		*cell = colours.stronger(*cell, ink)
	})
}

func (c *cells) keepList(p *panel, spots map[spot][2]float64) {
	for at, z := range spots {
		c.severalNumbers = c.severalNumbers || z[0] != z[1]
		c.list = append(c.list, point{p.x.snap(at.x), p.y.snap(at.y), slices.MaxFunc(z[:], c.colours.standsOut)})
	}
	slices.SortFunc(c.list, c.colours.liesAbove)
	snapped := make(map[spot]bool)
	for _, at := range c.list {
		snapped[spot{at.x, at.y}] = true
	}
	c.shared = len(snapped) < len(c.list)
}

// size returns the width and the height of a cell, as shares of the axes.
func (c *cells) size(p *panel) (width, height float64) {
	if c.grid == nil {
		return p.x.cellWidth(), p.y.cellWidth()
	}
	return c.columns.width, c.rows.width
}

// each visits every cell that is not empty, and in a list starts with the one that lies on top. It gives the middle of the cell as fractions of the axes.
func (c *cells) each(p *panel, visit func(x, y float64, ink uint8)) {
	for _, at := range slices.Backward(c.list) {
		visit(p.x.fraction(at.x), p.y.fraction(at.y), c.colours.ink(at.z))
	}
	for j := range c.rows.count {
		for i, ink := range c.grid[j*c.columns.count:][:c.columns.count] {
			if ink != 0 {
				visit((float64(i)+0.5)*c.columns.width, (float64(j)+0.5)*c.rows.width, ink)
			}
		}
	}
}

// countInks returns how many cells have each ink.
func (c *cells) countInks() (counts [256]int) {
	for _, at := range c.list {
		counts[c.colours.ink(at.z)]++
	}
	for _, ink := range c.grid {
		counts[ink]++
	}
	counts[0] = 0
	return counts
}

// hasEmpty reports whether some part of the panel has no cell.
func (c *cells) hasEmpty(p *panel) bool {
	return slices.Contains(c.grid, 0) || c.grid == nil && float64(len(c.list)) < p.x.cells()*p.y.cells()
}
