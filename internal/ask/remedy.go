package ask

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"nimpass/build"
	"nimpass/internal/draft"
	"nimpass/internal/hint"
	"nimpass/queries"
	"nimpass/schema"
)

// DefaultSpec is the dataset of nimpass build with no flags.
func DefaultSpec() schema.Spec {
	return schema.Spec{Game: "nim", Rules: []string{"restrictive", "permissive"}, Heaps: 3, MaxHeap: 7}
}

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

// remedy gives a refusal the build that would answer, if the fault lies with the
// file. The datasets are those of [queries.Query.Datasets], and again is the
// command that was refused, less its file.
func (f *File) remedy(err error, again hint.Command, datasets func(like schema.Spec) ([]schema.Spec, error)) error {
	like, others := DefaultSpec(), []hint.Hint{otherFile}
	if _, ok := errors.AsType[*queries.UnanswerableError](err); ok {
		m, _ := f.open.About.(schema.Meta)
		like, others = m.Spec, nil
	} else if !errors.Is(err, errNoFile) {
		return err
	}
	specs, impossible := datasets(like)
	if impossible != nil {
		return impossible
	}
	return hint.With(err, append([]hint.Hint{offer(f.Path, again, specs...)}, others...)...)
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
	h := hint.Hint{Commands: []hint.Command{On(path, strings.Fields(command))}, Remark: CostRemark(*best)}
	if again != nil {
		h.Commands = append(h.Commands, On(path, again))
	}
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
