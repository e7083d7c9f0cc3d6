package plot

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/schema"
)

// A plane is the states in which two coordinates vary, and the others are fixed.
type plane struct {
	x, y      string // the first two that the user has not fixed
	condition string // on the others, in SQL
	where     string // the same in words
}

var (
	betweenFixed = regexp.MustCompile(`[\s,;]+`)
	equalsSign   = regexp.MustCompile(`\s*=\s*`)
)

// planeOf reads the fixed coordinates, as z=3 or z=3,w=1. Bare numbers are those of the last coordinates.
func planeOf(spec schema.Spec, request Request) (plane, error) {
	names, fixed := spec.Coordinates, make(map[string]int)
	var fields []string
	if text := strings.Trim(request.Fixed, " ()"); text != "" {
		fields = betweenFixed.Split(equalsSign.ReplaceAllString(text, "="), -1)
	}
	for i, field := range fields {
		name, text, named := strings.Cut(field, "=")
		if !named {
			name, text = names[max(0, len(names)-len(fields)+i)], field
		}
		n, err := input.Number(text)
		if _, twice := fixed[name]; err != nil || twice || !slices.Contains(names, name) {
			return plane{}, hint.Usagef("fixed: %q does not give a number to one more of the coordinates %s, as %s=3 would",
				field, strings.Join(names, ", "), names[len(names)-1])
		}
		fixed[name] = n
	}
	var free, conditions, said []string
	for _, name := range names {
		if n, isFixed := fixed[name]; isFixed || len(free) == 2 {
			conditions, said = append(conditions, fmt.Sprintf(`"%s" = %d`, name, n)), append(said, fmt.Sprint(name, " = ", n))
		} else {
			free = append(free, name)
		}
	}
	if len(free) < 2 {
		advice := "fewer fixed coordinates, or the groups plot"
		if len(names) < 2 {
			advice = "the groups plot"
		}
		return plane{}, hint.With(fmt.Errorf("this picture needs two coordinates that are not fixed, and %s has %s",
			spec.Game, strings.Join(names, ", ")), hint.Advice("%s", advice))
	}
	p := plane{free[0], free[1], strings.Join(append(conditions, "1"), " AND "), ""}
	if said != nil {
		p.where = ", at " + strings.Join(said, ", ")
	}
	return p, nil
}

// checkPlane refuses a plane that no file of the game has. That comes before what one file lacks,
// or the user would be told to build another in vain.
func (p Picture) checkPlane(spec schema.Spec, request Request) error {
	if spec.Coordinates == nil || !p.TakesFixed || p.ofStates == nil {
		return nil
	}
	_, err := planeOf(spec, request)
	return err
}

// overPlane fills a figure with a panel for the rule, and one without its pass if the file has it. The function gives the
// SQL of what a cell shows under a source's rule, which is NULL for a blank.
func (s *source) overPlane(f *Figure, side int, shown func(*source) string) (*Figure, error) {
	p, err := planeOf(s.Spec, s.asked)
	if err != nil {
		return nil, err
	}
	f.title, f.x, f.y = f.title+p.where, p.x, p.y
	from, largest := fmt.Sprintf("FROM positions WHERE %s", p.condition), []int{blank, blank}
	if err := s.each(fmt.Sprintf(`SELECT max("%s"), max("%s") %s`, p.x, p.y, from), func(row []int) { copy(largest, row) }); err != nil {
		return nil, err
	}
	if largest[0] < 0 {
		return nil, hint.With(fmt.Errorf("this dataset has no position%s", strings.TrimPrefix(p.where, ",")),
			hint.Advice("--fixed with other coordinates, such as those of a row of the query losses"))
	}
	x, y, err := s.ranges(largest[0], largest[1])
	rules := []string{s.rule}
	if s.rule != engine.Plain && !s.Partial {
		rules = append(rules, s.withoutPass())
	}
	for i := 0; i < len(rules) && err == nil; i++ {
		under, g := *s, newGrid(rules[i], x, y, side, least)
		under.rule, f.panels = rules[i], append(f.panels, g)
		query := fmt.Sprintf(`SELECT "%s", "%s", %s %s AND (%[3]s) NOTNULL`, p.x, p.y, shown(&under), from)
		err = s.each(query, func(row []int) { g.put(row[0], row[1], row[2]) })
	}
	return f, err
}

func stateValues(s *source) (*Figure, error) {
	f := &Figure{title: "Values", scale: "Grundy value", blank: "not in this file", merged: "the least"}
	return s.overPlane(f, fineSide, func(s *source) string { return s.rule })
}

// stateLosses tells a win from a state that the file lacks, or a pattern would seem to break where the file ends.
func stateLosses(s *source) (*Figure, error) {
	const win = 1
	f := &Figure{title: "Losses", mark: "loss for the player to move", blank: "win", faint: "not in this file", merged: "whether any is a loss"}
	if s.Partial {
		f.blank, f.faint = "win, or not in this file", ""
		return s.overPlane(f, coarseSide, func(s *source) string { return "CASE WHEN " + s.isLoss() + " THEN 0 END" })
	}
	_, err := s.overPlane(f, coarseSide, func(s *source) string { return "NOT " + s.isLoss() })
	for _, g := range f.panels {
		for i, cell := range g.cells {
			switch cell {
			case win:
				g.cells[i] = blank
			case blank:
				g.cells[i] = faintCell
			}
		}
	}
	return f, err
}
