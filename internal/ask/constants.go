package ask

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nimpass/internal/script"
	"nimpass/internal/sqltext"
	"nimpass/schema"
)

// constants are the constants of a dataset's game, such as P = 3 in its script.
type constants []script.Constant

// constantsOf returns the constants of a dataset's game. Any other kind of file has none.
func constantsOf(about schema.Description) constants {
	if dataset, ok := about.(schema.Meta); ok && len(dataset.Scripts) > 0 {
		return script.Constants(dataset.Scripts[0].Source)
	}
	return nil
}

// params returns each constant as a SQL parameter, under its own name and under that name in lower case.
func (cs constants) params() sqltext.Params {
	params := make(sqltext.Params)
	for _, c := range cs {
		isAmbiguous := slices.ContainsFunc(cs, func(other script.Constant) bool {
			return other.Name != c.Name && strings.EqualFold(other.Name, c.Name)
		})
		params[c.Name] = int64(c.Value)
		if !isAmbiguous {
			params[strings.ToLower(c.Name)] = int64(c.Value)
		}
	}
	return params
}

// valuesOf returns the values of the constants with the given names, in lower case, and whether there are all of them.
func (cs constants) valuesOf(names []string) (values []int, hasAll bool) {
	params := cs.params()
	for _, name := range names {
		value, ok := params[name].(int64)
		if !ok {
			return nil, false
		}
		values = append(values, int(value))
	}
	return values, true
}

// Constants returns the parameters that the user's SQL has without being given them: the constants of the file's game.
func (f *File) Constants(ctx context.Context) sqltext.Params {
	params := constantsOf(f.about(ctx)).params()
	delete(params, "heaps") // A script sets heaps to a number of heaps, but in SQL that name means a position.
	return params
}

// withConstants returns the given parameters, and the file's constants wherever those do not have the same name.
func (f *File) withConstants(ctx context.Context, statement sqltext.Statement, given sqltext.Params) sqltext.Params {
	if statement.Parameters() == nil { // Finding the constants means parsing a script.
		return given
	}
	params := f.Constants(ctx)
	maps.Copy(params, given)
	return params
}

// withoutConstants returns the summary of a file, without the part of the game's name that sets its constants. So the
// result is the same for all members of a family.
func withoutConstants(about schema.Description) string {
	summary := about.Summary()
	for _, c := range slices.Backward(constantsOf(about)) { // The name ends with them, in the order of the script.
		summary = strings.Replace(summary, fmt.Sprint("_", strings.ToLower(c.Name), c.Value, ","), ",", 1)
	}
	return summary
}
