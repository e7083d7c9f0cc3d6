package plot

import (
	"cmp"
	"image/color"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot/palette/moreland"
)

// maxTexts is how many texts can each have a colour or a line of their own.
const maxTexts = 8

// textColours are the colours of texts. Colour-blind readers can tell them apart, and no two are equally light, so
// they also differ in grey print. Black is kept for a point that has several texts.
var textColours = [maxTexts]color.Color{
	color.NRGBA{0, 114, 178, 255}, color.NRGBA{230, 159, 0, 255}, color.NRGBA{30, 175, 130, 255},
	color.NRGBA{136, 34, 85, 255}, color.NRGBA{175, 220, 245, 255}, color.NRGBA{45, 30, 120, 255},
	color.NRGBA{250, 238, 100, 255}, color.NRGBA{235, 150, 190, 255},
}

var (
	markColour = color.NRGBA{68, 1, 84, 255} // the darkest colour of the scale
	periodTint = color.NRGBA{250, 226, 170, 255}
	lightGrey  = color.Gray{Y: 222}
)

// shadeCount is how many colours a scale has.
const shadeCount = 128

// shades returns the colours of the scale, from dark purple through green to yellow, like viridis. Their lightness
// rises evenly, so the scale can be read in grey print, or by a reader who cannot distinguish red from green.
func shades() []color.Color {
	scale, _ := moreland.NewLuminance([]color.Color{ // It fails only if the colours do not grow lighter.
		markColour, color.NRGBA{59, 82, 139, 255}, color.NRGBA{33, 145, 140, 255},
		color.NRGBA{94, 201, 98, 255}, color.NRGBA{235, 215, 35, 255},
	})
	return scale.Palette(shadeCount).Colors()
}

// A colouring gives the z of each point its colour. All the panels of a figure share one.
type colouring struct {
	// palette holds the inks. Ink 0 is transparent, and is that of an empty cell.
	palette color.Palette
	// scale is the axis of the colour scale, or nil if z is the index of a text. A logarithmic scale is for counts, and
	// is darker for larger counts.
	scale     *axis
	numbers   extent            // of z, on a scale
	mean      float64           // of z, on a scale
	timesSeen [maxTexts + 1]int // for each text
	rank      [256]int          // for each ink, its place when the inks are sorted by how much they stand out
}

// colouringOf returns the colouring for the surveyed points of a figure.
func (f *Figure) colouringOf(surveys []*survey) *colouring {
	c := &colouring{palette: color.Palette{color.Transparent}}
	var numbers extent
	var different []float64
	var sum, count float64
	for _, s := range surveys {
		if s.z.count > 0 {
			numbers.add(s.z.low)
			numbers.add(s.z.high)
			different = slices.AppendSeq(append(different, s.z.low, s.z.high), maps.Keys(s.z.numbers))
		}
		numbers.fractional = numbers.fractional || s.z.fractional
		sum, count = sum+s.sum, count+float64(s.z.count)
		for i, n := range s.timesSeen {
			c.timesSeen[i] += n
		}
	}
	for _, category := range f.categories {
		c.palette = append(c.palette, category.swatch)
	}
	if f.scale != "" && count > 0 {
		c.palette, c.scale, c.mean = append(c.palette, shades()...), f.scaleAxis(numbers), sum/count
		c.numbers = numbers
		slices.Sort(different)
		different = slices.CompactFunc(different, func(a, b float64) bool { return math.Abs(a-b) <= c.noise(a) })
		if !f.counts && needsRanks(different) {
			c.scale = new(cellAxis(0, float64(len(different)-1), 1))
			c.scale.ranked = different
		}
	}
	inks := make([]uint8, len(c.palette)-1)
	for i := range inks {
		inks[i] = uint8(i + 1)
	}
	slices.SortFunc(inks, func(a, b uint8) int { return c.standsOut(c.typicalZ(a), c.typicalZ(b)) })
	for place, ink := range inks {
		c.rank[ink] = place + 1
	}
	return c
}

// needsRanks reports whether the different numbers, in ascending order, must be coloured by their rank. That is so if
// an even scale would give most of them nearly the same colour, as it would 0 and 3 beside an outlier of 1,000. It is
// also so if two of them would get the same colour, although there are colours enough for all.
func needsRanks(numbers []float64) bool {
	var gaps []float64
	for i := 1; i < len(numbers); i++ {
		gaps = append(gaps, numbers[i]-numbers[i-1])
	}
	if gaps == nil {
		return true // An even scale needs two ends.
	}
	slices.Sort(gaps)
	length := numbers[len(numbers)-1] - numbers[0]
	median, mean := gaps[(len(gaps)-1)/2], length/float64(len(gaps))
	return median < mean/8 || len(numbers) <= shadeCount && gaps[0] < length/shadeCount
}

// noise returns how far another number may be from z, and differ from it only by a rounding error.
func (c *colouring) noise(z float64) float64 {
	if !c.numbers.fractional {
		return 0
	}
	return 1e-12 * math.Abs(z)
}

func (f *Figure) scaleAxis(numbers extent) *axis {
	switch {
	case f.counts:
		return &axis{low: 1, high: max(numbers.high, 2), log: true, whole: true}
	case numbers.fractional:
		return &axis{low: numbers.low, high: numbers.high}
	}
	// The scale starts at 0, like a scale of Grundy values, unless some number is negative or the numbers would use
	// only the upper half of the scale.
	if 0 < numbers.low && numbers.low <= numbers.high/2 {
		numbers.low = 0
	}
	a := cellAxis(numbers.low, numbers.high, 1)
	a.binary = f.ofHeaps
	return &a
}

// lightness returns where z lies on the scale, from 0 at the dark end to 1 at the light end.
func (c *colouring) lightness(z float64) float64 {
	if c.scale.log {
		return 1 - math.Log(max(z, 1))/math.Log(c.scale.high)
	}
	if c.scale.ranked != nil {
		rank, _ := slices.BinarySearch(c.scale.ranked, z-c.noise(z))
		return min(1, float64(rank)/max(c.scale.high, 1))
	}
	return (z - c.scale.low) / (c.scale.high - c.scale.low)
}

// ink returns the index of z's colour in the palette.
func (c *colouring) ink(z float64) uint8 {
	if c.scale == nil {
		return 1 + uint8(z)
	}
	return 1 + uint8(math.Round(c.lightness(z)*(shadeCount-1)))
}

// typicalZ is the inverse of ink.
func (c *colouring) typicalZ(ink uint8) float64 {
	lightness := float64(ink-1) / (shadeCount - 1)
	switch {
	case c.scale == nil:
		return float64(ink - 1)
	case c.scale.ranked != nil:
		return c.scale.ranked[int(math.Round(lightness*c.scale.high))]
	case c.scale.log:
		return math.Pow(c.scale.high, 1-lightness)
	}
	return c.scale.low + lightness*(c.scale.high-c.scale.low)
}

// standsOut compares the z of two points. The result is positive if a stands out more than b, which means that a is
// the rarer text, or the number that is farther from the mean.
func (c *colouring) standsOut(a, b float64) int {
	if c.scale == nil {
		return cmp.Or(cmp.Compare(c.timesSeen[int(b)], c.timesSeen[int(a)]), cmp.Compare(a, b))
	}
	return cmp.Or(cmp.Compare(math.Abs(a-c.mean), math.Abs(b-c.mean)), cmp.Compare(a, b))
}

// liesAbove compares two points, and is positive if the mark of a is to lie on top of the mark of b. What stands out lies
// on top. But texts that are about equally common are shuffled, or else the marks of one would bury all the others.
func (c *colouring) liesAbove(a, b point) int {
	isCommon := func(p point) bool { return c.scale == nil && 4*c.timesSeen[int(p.z)] > slices.Max(c.timesSeen[:]) }
	order := c.standsOut(a.z, b.z)
	if a.z != b.z && isCommon(a) && isCommon(b) {
		order = 0
	}
	return cmp.Or(order, cmp.Compare(spot{a.x, a.y}.hash(), spot{b.x, b.y}.hash()),
		cmp.Compare(a.y, b.y), cmp.Compare(a.x, b.x), cmp.Compare(a.z, b.z))
}

// stronger returns the one of two inks that stands out more.
func (c *colouring) stronger(a, b uint8) uint8 {
	if c.rank[a] > c.rank[b] {
		return a
	}
	return b
}
