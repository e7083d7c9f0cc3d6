package plot

import (
	"fmt"
	"image/color"
	"maps"
	"regexp"
	"slices"
	"strings"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/words"
	"nimpass/schema"
)

// A slice is the set of states that a picture shows: a few coordinates vary, and each other coordinate has one value.
// For example, a picture over x and y of a game with the coordinates (x, y, z) might show the slice z = 3.
type slice struct {
	varying  []string       // the coordinates that vary: the first ones that the user has not fixed
	fixed    map[string]int // the values that the user gave, and later those that chooseSlice adds
	unchosen []string       // the remaining coordinates, whose values chooseSlice picks
}

var (
	fixedSeparator = regexp.MustCompile(`[\s,;]+`)
	equalsSign     = regexp.MustCompile(`\s*=\s*`)
)

// readFixed parses the fixed coordinates, such as "z=3" or "z=3,w=1". Numbers without names belong to the last
// coordinates: if names is x, y, z, then "3" means z=3, and "1,3" means y=1,z=3.
func readFixed(names []string, typed string) (map[string]int, error) {
	var fields []string
	if text := strings.Trim(typed, " ()"); text != "" {
		fields = fixedSeparator.Split(equalsSign.ReplaceAllString(text, "="), -1)
	}
	fixed := make(map[string]int)
	for i, field := range fields {
		name, text, named := strings.Cut(field, "=")
		if !named {
			name, text = names[max(0, len(names)-len(fields)+i)], field
		}
		n, err := input.Number(text)
		if _, twice := fixed[name]; err != nil || twice || !slices.Contains(names, name) {
			return nil, hint.Usagef(
				"fixed: %q must give a number to a coordinate that is not yet fixed. "+
					"The coordinates are %s; write, for example, %s=3",
				field, strings.Join(names, ", "), names[len(names)-1])
		}
		fixed[name] = n
	}
	return fixed, nil
}

// sliceOf determines which coordinates vary in the picture. It returns an error if the fixed coordinates do not parse
// or leave too few to vary, in which case no file of this game could give the picture.
func (p Picture) sliceOf(spec schema.Spec, request Request) (slice, error) {
	fixed, err := readFixed(spec.Coordinates, request.Fixed)
	if err != nil {
		return slice{}, err
	}
	free := slices.DeleteFunc(slices.Clone(spec.Coordinates), func(name string) bool {
		_, isFixed := fixed[name]
		return isFixed
	})
	if needed := min(p.free, 2); len(free) < needed {
		advice := "the sequence plot, which draws along one coordinate"
		if len(free) == 0 {
			advice = "fewer fixed coordinates"
		}
		err := fmt.Errorf("the %s plot needs %s that can vary, and %s has %s%s",
			p.Name, words.Count(needed, "coordinate"), spec.Game, strings.Join(spec.Coordinates, ", "),
			formatFixed(", with ", spec.Coordinates, fixed))
		return slice{}, hint.With(err, hint.Advice("%s", advice))
	}
	varying := min(p.free, len(free))
	return slice{free[:varying], fixed, free[varying:]}, nil
}

// checkSlice returns an error if no file of this game of states could give the picture. Callers check this before they
// check what one file lacks. Otherwise the user would be advised to build another file, which would not help.
func (p Picture) checkSlice(spec schema.Spec, request Request) error {
	if !spec.HasStates() || !p.TakesFixed {
		return nil
	}
	_, err := p.sliceOf(spec, request)
	return err
}

// formatFixed returns opening followed by the fixed coordinates, as in ", at z = 3". It returns "" if none of the named
// coordinates is fixed.
func formatFixed(opening string, names []string, fixed map[string]int) string {
	var parts []string
	for _, name := range names {
		if n, isFixed := fixed[name]; isFixed {
			parts = append(parts, fmt.Sprint(name, " = ", n))
		}
	}
	if parts == nil {
		return ""
	}
	return opening + strings.Join(parts, ", ")
}

// column quotes the name of a coordinate for SQL.
func column(name string) string { return `"` + name + `"` }

// fromWhere returns the FROM and WHERE clauses that select the states with the fixed coordinates.
func (s slice) fromWhere() string {
	text := "FROM positions WHERE 1"
	for _, name := range slices.Sorted(maps.Keys(s.fixed)) {
		text += fmt.Sprintf(" AND %s = %d", column(name), s.fixed[name])
	}
	return text
}

// chooseSlice returns the slice to draw. For the coordinates that neither vary nor were fixed by the user, it picks the
// values that give the slice the most positions. It adds the fixed coordinates to the figure's title.
func (s *source) chooseSlice(f *Figure) (slice, error) {
	chosen, err := s.picture.sliceOf(s.Spec, s.asked)
	if err == nil && len(chosen.unchosen) > 0 {
		var columns []string
		for _, name := range chosen.unchosen {
			columns = append(columns, column(name))
		}
		list := strings.Join(columns, ", ")
		query := fmt.Sprintf("SELECT %s %s GROUP BY %[1]s ORDER BY count(*) DESC, %[1]s LIMIT 1",
			list, chosen.fromWhere())
		err = s.eachRow(query, func(row []int) {
			for i, name := range chosen.unchosen {
				chosen.fixed[name] = row[i]
			}
		})
		f.remark = formatFixed("This is the slice with the most positions: ", chosen.unchosen, chosen.fixed) + "."
	}
	f.title += formatFixed(", at ", s.Coordinates, chosen.fixed)
	return chosen, err
}

// sliceSQL holds the SQL expressions that make a point from a row of positions.
type sliceSQL struct {
	y     string // the y coordinate in the picture
	shown string // the number to show, or NULL to show none; of several at one point, the least is shown
	// worthSeeing is the condition that the axes must cover. They need not reach far beyond the last row that meets it.
	worthSeeing string
}

// addSlicePanels adds a panel of the slice under s.rule to the figure. Unless the rule is plain or the file is partial,
// it adds a second panel for the game without the pass. The x axis is the first coordinate that varies.
func (s *source) addSlicePanels(f *Figure, chosen slice, sqlOf func(*source) sliceSQL) error {
	panels := []source{*s}
	if s.rule != engine.Plain && !s.Partial {
		panels = append(panels, *s)
		panels[1].rule = s.withoutPass()
	}
	f.x = chosen.varying[0]
	x := column(f.x)
	ends := []int{none, none, none, none} // the largest x and y, and then the largest that are worth seeing
	for _, panel := range panels {
		sql := sqlOf(&panel)
		query := fmt.Sprintf("SELECT max(%s), max(%s), max(%[1]s * (%[3]s)), max(%[2]s * (%[3]s)) %s",
			x, sql.y, sql.worthSeeing, chosen.fromWhere())
		err := s.eachRow(query, func(row []int) {
			for i, end := range row {
				ends[i] = max(ends[i], end)
			}
		})
		if err != nil {
			return err
		}
	}
	if ends[0] == none {
		return hint.With(fmt.Errorf("this dataset has no position%s", formatFixed(" at ", s.Coordinates, chosen.fixed)),
			hint.Advice("other numbers after --fixed. \"nimpass query losses\" lists positions that the file has"))
	}
	for i, asked := range []*Range{s.asked.X, s.asked.Y} {
		const room = 2 // The cells beyond the last that is worth seeing show that the pattern has ended.
		if seen := ends[2+i] + room; asked == nil && isSliver(seen, ends[i]) {
			ends[i] = seen
		}
	}
	xRange, yRange, err := s.ranges(ends[0], ends[1])
	for _, panel := range panels {
		sql := sqlOf(&panel)
		within := fmt.Sprintf("%s AND %s <= %d AND %s <= %d AND (%s) NOTNULL",
			chosen.fromWhere(), x, xRange.To, sql.y, yRange.To, sql.shown)
		query := fmt.Sprintf("SELECT %s, %s, %s %s", x, sql.y, sql.shown, within)
		if len(chosen.varying) == 3 {
			query = fmt.Sprintf("SELECT %s, %s, min(%s) %s GROUP BY 1, 2", x, sql.y, sql.shown, within)
		}
		f.addPanel(panel.rule, xRange, yRange, func(put putFunc) error {
			return s.eachRow(query, func(row []int) { put(row[0], row[1], row[2]) })
		})
	}
	return err
}

func stateValues(s *source) (*Figure, error) {
	f := &Figure{title: "Values", scale: "Grundy value", emptyMeaning: "not in this file"}
	chosen, err := s.chooseSlice(f)
	if err != nil {
		return nil, err
	}
	f.y = chosen.varying[1]
	return f, s.addSlicePanels(f, chosen, func(s *source) sliceSQL { return sliceSQL{column(f.y), s.rule, "1"} })
}

// stateSequence draws the values along one coordinate.
func stateSequence(s *source) (*Figure, error) {
	f := &Figure{title: "Values", y: "Grundy value", categories: plainMarks, shape: strips}
	chosen, err := s.chooseSlice(f)
	if err != nil {
		return nil, err
	}
	return f, s.addSlicePanels(f, chosen, func(s *source) sliceSQL {
		// Values outside the x range count as 0, so that the y axis ends at the largest value within the range.
		if x := s.asked.X; x != nil {
			y := fmt.Sprintf("(%s * (%s BETWEEN %d AND %d))", s.rule, column(chosen.varying[0]), x.From, x.To)
			return sliceSQL{y, "0", "1"}
		}
		return sliceSQL{s.rule, "0", "1"}
	})
}

// stateLosses marks the losses over two coordinates. If a third coordinate varies too, it colours each point by the
// least value of the third that makes a loss.
func stateLosses(s *source) (*Figure, error) {
	f := &Figure{title: "Losses"}
	chosen, err := s.chooseSlice(f)
	if err != nil {
		return nil, err
	}
	f.y = chosen.varying[1]
	var atLoss, atWin string // the numbers to show
	switch {
	case len(chosen.varying) == 3:
		f.scale, f.emptyMeaning = "least "+chosen.varying[2]+" that makes a loss", "none in this file"
		atLoss, atWin = column(chosen.varying[2]), "NULL"
	case s.Partial:
		f.categories, f.emptyMeaning = lossMarks, "win, or not in this file"
		atLoss, atWin = "0", "NULL"
	default:
		// A win must look different from a state that the file lacks. Otherwise a pattern would seem to break where the
		// file ends.
		f.categories = append(slices.Clone(lossMarks), keyEntry{swatch: color.White, meaning: "win"})
		f.emptyMeaning, f.greyIfEmpty = "not in this file", true
		atLoss, atWin = "0", "1"
	}
	return f, s.addSlicePanels(f, chosen, func(s *source) sliceSQL {
		return sliceSQL{column(f.y), fmt.Sprintf("CASE WHEN %s THEN %s ELSE %s END", s.isLoss(), atLoss, atWin), s.isLoss()}
	})
}
