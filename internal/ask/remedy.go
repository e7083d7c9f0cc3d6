package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"nimpass/build"
	"nimpass/engine"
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

// A wish is a request that a file has refused.
type wish struct {
	game string // empty for that of the file
	rule string // one that a dataset must have besides
	// again is the command that was refused, less its file, and datasetAgain its form for a dataset.
	again, datasetAgain hint.Command
	// solve returns the command that answers with no file, for a dataset like the one given, or nil.
	solve func(ctx context.Context, like schema.Spec) hint.Command
	// datasets is as [queries.Query.Datasets], and nil if only an atlas can answer.
	datasets func(like schema.Spec) ([]schema.Spec, error)
	// atlas is an atlas that may answer, given its game, and nil if none can.
	atlas *schema.AtlasSpec
	// mayFallShort is set if an atlas answers only where its search gets far enough.
	mayFallShort     bool
	atlasRuleIsWrong bool
}

// remedy gives a refusal the commands that would answer, if the fault lies with the file.
func (f *File) remedy(ctx context.Context, err error, w wish) error {
	_, isWrongKind := errors.AsType[wrongKind](err)
	_, isUnanswerable := errors.AsType[*queries.UnanswerableError](err)
	uncharted, isUncharted := errors.AsType[*queries.UnchartedError](err)
	if !isWrongKind && !isUnanswerable && !isUncharted && !errors.Is(err, errNoFile) {
		return err
	}
	like := f.like(ctx, w.game)
	if w.rule != "" {
		like.Rules, like.Partial = []string{w.rule}, false
	}
	if isUncharted && uncharted.Atlas.Games != nil {
		w.atlas, w.datasets = &uncharted.Atlas, nil
	} else if isUncharted {
		w.atlas = nil
	}

	var hints []hint.Hint
	if w.datasets != nil {
		specs, impossible := w.datasets(like)
		if impossible != nil {
			return impossible
		}
		hints = append(hints, offer(f.Path, w.datasetAgain, specs...))
	}
	if w.atlas != nil && (hints == nil || hints[0].Commands == nil && (!isUnanswerable || f.Game(ctx, like.Game).Splits())) {
		w.atlas.Games = []string{like.Game}
		if isUnanswerable && !slices.Contains(w.again, "--rule") && w.atlas.Budget.Check(like.Rules[0]) == nil {
			w.atlas.Rules = like.Rules[:1]
		}
		hints = []hint.Hint{offerAtlas(f.Path, w.again, *w.atlas)}
		if w.mayFallShort {
			hints[0].Remark = "How far that atlas reaches shows only once it is made."
		}
	}
	if hints == nil && w.atlasRuleIsWrong {
		hints = append(hints, hint.Hint{Remark: "No build would do: only an atlas answers this, and only under restrictive or nonempty."})
	} else if hints == nil {
		hints = append(hints, hint.Hint{Remark: "No build would surely do. An atlas with a larger --max-heap, --max-classes or --effort might."})
	}
	if w.solve != nil {
		if command := w.solve(ctx, like); command != nil {
			// With a way that needs no build, it is no news that no build would do.
			hints = slices.DeleteFunc(append([]hint.Hint{hint.Run(command)}, hints...), func(h hint.Hint) bool { return h.Commands == nil })
		}
	}
	if errors.Is(err, errNoFile) {
		hints = append(hints, otherFile)
	}
	return hint.With(err, hints...)
}

// like returns the file's own dataset, or else a small one of the game: the one
// named, or the first of an atlas, or Nim.
func (f *File) like(ctx context.Context, game string) schema.Spec {
	spec := DefaultSpec()
	if f.open != nil {
		if m, ok := f.open.About.(schema.Meta); ok && (game == "" || game == m.Game) {
			return m.Spec
		}
		first, _ := f.texts(ctx, `SELECT game FROM main.games WHERE ordinal = 1`) // none in a dataset
		game = cmp.Or(append([]string{game}, first...)...)
	}
	if parsed, err := engine.ParseGame(game); err == nil {
		spec.Game = parsed.String()
		if parsed.Splits() {
			spec = spec.Within(engine.Bounds{MaxCounters: SomeCounters})
		}
	}
	return spec
}

// SomeCounters is a bound that gives a small dataset of a game that splits heaps.
const SomeCounters = 20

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
