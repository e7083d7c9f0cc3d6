package plot

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"nimpass/internal/words"
)

var tickStyle = style(9, text.XCenter)

// A ruler chooses the ticks for an axis that has a certain length on the page.
type ruler struct {
	axis
	length     vg.Length
	horizontal bool
}

// ticks returns as many round ticks as there is room for.
func (r ruler) ticks() plot.ConstantTicks {
	if r.names != nil {
		var ticks plot.ConstantTicks
		for i, name := range r.names {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: name})
		}
		return ticks
	}
	if r.ranked != nil {
		return r.rankTicks()
	}
	if r.log {
		if ticks := r.logTicks(); ticks != nil {
			return ticks
		}
	}
	// The distance between ticks grows until they fit. If that leaves just one, the first and the last of some closer
	// ticks may fit instead.
	var fallback plot.ConstantTicks
	for level := r.finestLevel(); ; level++ {
		ticks := r.evenTicks(level)
		switch {
		case len(ticks) < 2 && len(fallback) > len(ticks):
			return fallback
		case r.fit(ticks):
			return ticks
		}
		if ends := (plot.ConstantTicks{ticks[0], ticks[len(ticks)-1]}); r.fit(ends) {
			fallback = ends
		} else if fallback == nil {
			fallback = ticks[:1]
		}
	}
}

// rankTicks labels the lowest and the highest number of a scale of ranks, and as many between them as there is room for.
func (r ruler) rankTicks() (ticks plot.ConstantTicks) {
	last := len(r.ranked) - 1
	gaps := min(last, int(r.length/(2*tickSpacing)))
	for i := range gaps + 1 {
		rank := i * last / max(gaps, 1)
		label := strconv.FormatFloat(r.ranked[rank], 'g', 6, 64)
		if isWhole(r.ranked[rank]) {
			label = words.Number(r.ranked[rank])
		}
		ticks = append(ticks, plot.Tick{Value: float64(rank), Label: label})
	}
	return ticks
}

// tickSpacing is the least distance between two ticks that have labels.
const tickSpacing vg.Length = 17

// fit reports whether the labels of the ticks leave enough room between them.
func (r ruler) fit(ticks plot.ConstantTicks) bool {
	length, needed := r.length, tickSpacing
	if r.horizontal { // The labels at the ends stick out, and gonum/plot shortens the axis to make room for them.
		length, needed = length-labelWidth(ticks), max(needed, labelWidth(ticks)+14)
	}
	scale, from, to := r.scale()
	for i := 1; i < len(ticks); i++ {
		gap := scale.Normalize(from, to, ticks[i].Value) - scale.Normalize(from, to, ticks[i-1].Value)
		if vg.Length(gap)*length < needed {
			return false
		}
	}
	return true
}

// finestLevel returns a level for evenTicks that gives more ticks than are wanted.
func (r ruler) finestLevel() int {
	const mostTicks = 10
	_, from, to := r.scale()
	distance := max((to-from)/mostTicks, r.step/2, max(-r.low, r.high)*1e-17) // A float64 has at most 17 digits.
	if r.whole {
		distance = max(distance, 1)
	}
	if r.binary {
		return int(math.Ceil(math.Log2(distance)))
	}
	return int(math.Round(3 * math.Log10(distance)))
}

// evenTicks returns the ticks that are evenly spaced at the given level. The levels 0, 1, 2, 3, … have the distances
// 1, 2, 5, 10, …, or on a binary axis 1, 2, 4, 8, … Lower levels have fractions.
func (r ruler) evenTicks(level int) (ticks plot.ConstantTicks) {
	power := int(math.Floor(float64(level) / 3))
	factor := []int64{1, 2, 5}[level-3*power]
	if r.binary {
		factor, power = 1<<level, 0
	}
	_, from, to := r.scale()
	if !r.log {
		from, to = from+r.low, to+r.low
	}
	distance := float64(factor) * math.Pow10(power)
	for n := int64(from/distance) - 1; n <= int64(to/distance)+1; n++ {
		ticks = r.withTick(ticks, n*factor, power)
	}
	return ticks
}

// withTick appends the tick for the number digits × 10^power, if that lies on the axis.
func (r ruler) withTick(ticks plot.ConstantTicks, digits int64, power int) plot.ConstantTicks {
	v, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", digits, power), 64)
	_, from, to := r.scale()
	if r.step > 0 { // A tick in the padding would look like the label of the first or the last cell.
		from, to = -r.step/4, r.high-r.low+r.step/4
	}
	if at := r.coordinate(v); from <= at && at <= to {
		return append(ticks, plot.Tick{Value: at, Label: r.label(v, digits, power)})
	}
	return ticks
}

// label formats v, which is digits × 10^power.
func (r ruler) label(v float64, digits int64, power int) string {
	size := max(-r.low, r.high) // The labels of a linear axis all have one form.
	if r.log {
		size = v
	}
	switch {
	case r.binary:
		return strconv.FormatInt(digits, 10)
	case size < 1e-5 || size >= 1e16 || r.log && size > 1e9:
		return strings.NewReplacer("e-0", "e-", "e+0", "e", "e+", "e").Replace(strconv.FormatFloat(v, 'g', -1, 64))
	case power >= 0:
		return humanize.Comma(int64(v))
	}
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(math.Abs(v), 'f', -power, 64), ".")
	n, _ := strconv.ParseInt(whole, 10, 64)
	if digits < 0 {
		return "-" + humanize.Comma(n) + "." + fraction
	}
	return humanize.Comma(n) + "." + fraction
}

// logTicks returns the ticks of a logarithmic axis: the powers of ten, with their doubles and halves if there are fewer
// than three powers. It returns nil if the axis is too short to have two such ticks.
func (r ruler) logTicks() plot.ConstantTicks {
	_, from, to := r.scale()
	multiples := func(every int, digits ...int64) (ticks plot.ConstantTicks) {
		for power := int(math.Floor(math.Log10(from))); power <= int(math.Ceil(math.Log10(to))); power++ {
			for _, digit := range digits {
				if power%every == 0 && (power >= 0 || !r.whole) {
					ticks = r.withTick(ticks, digit, power)
				}
			}
		}
		return ticks
	}
	ticks := multiples(1, 1)
	for _, finer := range []plot.ConstantTicks{multiples(1, 1, 2, 5), multiples(1, 1, 3)} {
		if len(ticks) < 3 && r.fit(finer) {
			ticks = finer
		}
	}
	if len(ticks) < 2 {
		return nil
	}
	if r.fit(ticks) && len(multiples(1, 1)) <= 6 { // Ticks without a label show the reader that the axis is logarithmic.
		for _, minor := range multiples(1, 2, 3, 4, 5, 6, 7, 8, 9) {
			if !slices.Contains(ticks, minor) {
				ticks = append(ticks, plot.Tick{Value: minor.Value})
			}
		}
		return ticks
	}
	for _, every := range []int{2, 3, 5, 10, 20, 50, 100, 200, 500} {
		if fewer := multiples(every, 1); !r.fit(ticks) {
			ticks = append(fewer, ticks[0])[:max(1, len(fewer))]
		}
	}
	return ticks
}

// labelWidth returns the width of the widest label.
func labelWidth(ticks plot.ConstantTicks) (widest vg.Length) {
	for _, tick := range ticks {
		widest = max(widest, tickStyle.Width(tick.Label))
	}
	return widest
}
