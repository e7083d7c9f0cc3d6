package ask

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"nimpass/build"
	"nimpass/internal/draft"
	"nimpass/internal/hint"
	"nimpass/schema"
)

// A build is small if it takes less than these. Any other is offered with its cost.
const (
	smallSeconds = 2
	smallBytes   = 20 << 20
)

// CostRemark gives the cost of a large build, and nothing for a small one.
func CostRemark(cost build.Cost) string {
	if cost.Seconds < smallSeconds && cost.Disk < smallBytes {
		return ""
	}
	return fmt.Sprintf("That build needs %s, and takes %s.", cost, cost.Time())
}

// offerAtlas is offer for an atlas. It leaves out the flags that have their defaults.
func offerAtlas(path string, again hint.Command, spec schema.AtlasSpec) hint.Hint {
	path = unusedLike(path)
	command, defaults := spec.Command(), strings.Fields(schema.DefaultAtlas().Command())[2:]
	for flag := range slices.Chunk(defaults, 2) {
		command = strings.Replace(command+" ", " "+strings.Join(flag, " ")+" ", " ", 1)
	}
	return offered(path, command, again)
}

func offered(path, command string, again hint.Command) hint.Hint {
	h := hint.Run(On(path, strings.Fields(command)))
	if again != nil {
		h.Commands = append(h.Commands, On(path, again))
	}
	return h
}

// offer suggests the first of the datasets that is small, or else the cheapest
// that can be built, in an unused file named like path. Then comes again, if any.
func offer(path string, again hint.Command, specs ...schema.Spec) hint.Hint {
	path = unusedLike(path)
	var best *build.Cost
	var refusal error
	for _, spec := range specs {
		cost, err := plan(path, spec)
		if err != nil {
			refusal = err
		} else if best == nil || CostRemark(*best) != "" && cost.Seconds < best.Seconds {
			best = &cost
		}
	}
	if best == nil {
		return hint.Hint{Remark: fmt.Sprintf("No build would do: %s.", refusal)}
	}
	command := best.Spec.Command()
	if command == DefaultSpec().Command() {
		command = "nimpass build"
	}
	h := offered(path, command, again)
	h.Remark = CostRemark(*best)
	return h
}

// unusedLike keeps a name that is free. For any other it picks one in the current
// folder, since a file that was received may lie in one that is read-only.
func unusedLike(path string) string {
	if draft.Unused(path) == path {
		return path
	}
	return draft.Unused(filepath.Base(path))
}

func plan(path string, spec schema.Spec) (build.Cost, error) {
	problem, err := spec.Problem()
	if err != nil {
		return build.Cost{}, err
	}
	return build.Plan(path, problem)
}
