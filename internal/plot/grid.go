package plot

// A grid is one panel: a number for each (x, y) that has one. Where there are
// more points than can be told apart, a cell stands for a block of them.
type grid struct {
	title         string
	width, height int // in cells
	stepX, stepY  int // points in a cell
	cells         []int
	merge         func(old, added int) int
}

const blank = -1

// newGrid covers 0 … maxX by 0 … maxY with at most side cells each way.
func newGrid(title string, maxX, maxY, side int, merge func(old, added int) int) *grid {
	g := &grid{title: title, stepX: maxX/side + 1, stepY: maxY/side + 1, merge: merge}
	g.width, g.height = maxX/g.stepX+1, maxY/g.stepY+1
	g.cells = make([]int, g.width*g.height)
	for i := range g.cells {
		g.cells[i] = blank
	}
	return g
}

// put ignores what lies outside, which only a damaged file can give.
func (g *grid) put(x, y, n int) {
	if x < 0 || y < 0 || n < 0 || x/g.stepX >= g.width || y/g.stepY >= g.height {
		return
	}
	cell := &g.cells[y/g.stepY*g.width+x/g.stepX]
	if *cell != blank {
		n = g.merge(*cell, n)
	}
	*cell = n
}

// putPair is put for two heaps, which have no order.
func (g *grid) putPair(a, b, n int) {
	g.put(a, b, n)
	g.put(b, a, n)
}

func least(a, b int) int { return min(a, b) }
func sum(a, b int) int   { return a + b }
