package plot

import (
	"fmt"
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

// addSlicePanels adds a panel of the slice under s.rule to the figure. Unless the rule is plain or the file is partial,
// it adds a second panel for the game without the pass.
//
// The x axis is the first coordinate that varies. For each panel, the function cell returns two SQL expressions: the y
// coordinate of a state in the picture, and the number to show there, which is NULL to leave the cell empty.
func (s *source) addSlicePanels(f *Figure, chosen slice, side int, cell func(*source) (y, shown string)) error {
	panels := []source{*s}
	if s.rule != engine.Plain && !s.Partial {
		panels = append(panels, *s)
		panels[1].rule = s.withoutPass()
	}
	f.x = chosen.varying[0]
	largestX, largestY := emptyCell, emptyCell
	for _, panel := range panels {
		y, _ := cell(&panel)
		query := fmt.Sprintf("SELECT max(%s), max(%s) %s", column(f.x), y, chosen.fromWhere())
		err := s.eachRow(query, func(row []int) {
			largestX, largestY = max(largestX, row[0]), max(largestY, row[1])
		})
		if err != nil {
			return err
		}
	}
	if largestX == emptyCell {
		return hint.With(fmt.Errorf("this dataset has no position%s", formatFixed(" at ", s.Coordinates, chosen.fixed)),
			hint.Advice("other numbers after --fixed. \"nimpass query losses\" lists positions that the file has"))
	}
	xRange, yRange, err := s.ranges(largestX, largestY)
	for i := 0; i < len(panels) && err == nil; i++ {
		g := newGrid(panels[i].rule, xRange, yRange, side, least)
		f.panels = append(f.panels, g)
		y, shown := cell(&panels[i])
		query := fmt.Sprintf("SELECT %s, %s, %s %s AND (%[3]s) NOTNULL", column(f.x), y, shown, chosen.fromWhere())
		err = s.eachRow(query, func(row []int) { g.put(row[0], row[1], row[2]) })
	}
	return err
}

func stateValues(s *source) (*Figure, error) {
	f := &Figure{title: "Values", scale: "Grundy value", emptyMeaning: "not in this file", mergedMeaning: "the least"}
	chosen, err := s.chooseSlice(f)
	if err != nil {
		return nil, err
	}
	f.y = chosen.varying[1]
	return f, s.addSlicePanels(f, chosen, fineSide, func(s *source) (y, shown string) {
		return column(f.y), s.rule
	})
}

// stateSequence draws the values along one coordinate.
func stateSequence(s *source) (*Figure, error) {
	f := &Figure{title: "Values", y: "Grundy value", mergedMeaning: mergedSequence, stacked: true}
	chosen, err := s.chooseSlice(f)
	if err != nil {
		return nil, err
	}
	return f, s.addSlicePanels(f, chosen, coarseSide, func(s *source) (y, shown string) {
		// Values outside the x range count as 0, so that the y axis ends at the largest value within the range.
		if x := s.asked.X; x != nil {
			return fmt.Sprintf("%s * (%s BETWEEN %d AND %d)", s.rule, column(chosen.varying[0]), x.From, x.To), "0"
		}
		return s.rule, "0"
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
	ifLoss := func(shown string) func(*source) (string, string) {
		return func(s *source) (string, string) {
			return column(f.y), "CASE WHEN " + s.isLoss() + " THEN " + shown + " END"
		}
	}
	if len(chosen.varying) == 3 {
		f.scale = "least " + chosen.varying[2] + " that makes a loss"
		f.emptyMeaning, f.mergedMeaning = "none in this file", "the least"
		return f, s.addSlicePanels(f, chosen, fineSide, ifLoss(column(chosen.varying[2])))
	}
	f.markMeaning, f.mergedMeaning = "loss for the player to move", "whether any is a loss"
	if s.Partial {
		f.emptyMeaning = "win, or not in this file"
		return f, s.addSlicePanels(f, chosen, coarseSide, ifLoss("0"))
	}
	// A win must look different from a state that the file lacks. Otherwise a pattern would seem to break where the
	// file ends. So the query gives 0 for a loss and 1 for a win, and the loop below turns the wins into empty cells
	// and the missing states into grey cells.
	const win = 1
	f.emptyMeaning, f.greyMeaning = "win", "not in this file"
	err = s.addSlicePanels(f, chosen, coarseSide, func(s *source) (y, shown string) {
		return column(f.y), "NOT " + s.isLoss()
	})
	for _, g := range f.panels {
		for i, cell := range g.cells {
			switch cell {
			case win:
				g.cells[i] = emptyCell
			case emptyCell:
				g.cells[i] = greyCell
			}
		}
	}
	return f, err
}
