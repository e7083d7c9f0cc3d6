package ask

import (
	"cmp"
	"context"
	"errors"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/queries"
	"nimpass/schema"
)

// DefaultSpec is the dataset of nimpass build with no flags.
func DefaultSpec() schema.Spec {
	return schema.Spec{Game: "nim", Rules: []string{"restrictive", "permissive"}, Heaps: 3, MaxHeap: 7}
}

// SomeCounters is a bound that gives a small dataset of a game that splits heaps.
const SomeCounters = 20

// A wish is a request that a file has refused, and the ways in which it could be met.
type wish struct {
	game, rule string // those named, if any
	// question is the request if that is a shipped query. Only such can an atlas or solve meet.
	question *Question
	// datasets is as [queries.Query.Datasets], and nil if no dataset can meet it.
	datasets func(like schema.Spec) ([]schema.Spec, error)
	again    hint.Command // the request as it is typed for a dataset, less its file
}

// wish returns the question as a wish.
func (q *Question) wish() wish {
	w, asked := wish{game: q.values["game"], question: q}, q.without("game")
	if query, _ := queries.Find(q.Name); !takes(query, "rule") { // it gives every rule of the dataset
		w.rule, asked = q.values["rule"], asked.without("rule")
	}
	if query, err := asked.on(schema.Meta{}); err == nil {
		w.again = asked.command()
		w.datasets = func(like schema.Spec) ([]schema.Spec, error) { return query.Datasets(like, asked.values) }
	}
	return w
}

// remedy gives a refusal the commands that would answer, if the fault lies with
// the file: solve where that will do, and one file to make.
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

	file := hint.Hint{Remark: "No build would surely do. An atlas with a larger --max-heap, --max-classes or --effort might."}
	atlas, atlasServes := w.question.atlasLike(like)
	if !atlasServes {
		file.Remark = "No build would do: only an atlas answers this, and only under restrictive or nonempty."
	}
	if w.datasets != nil {
		specs, impossible := w.datasets(like)
		if impossible != nil {
			return impossible
		}
		file = offer(f.Path, w.again, specs...)
	}
	switch {
	case isUncharted && uncharted.Atlas.Games != nil:
		file = w.question.offerAtlas(f.Path, uncharted.Atlas)
	// Where no dataset is small enough, classes are the hope of a game that splits heaps.
	case !isUncharted && atlasServes && file.Commands == nil && (w.datasets == nil || f.Game(ctx, like.Game).Splits()):
		file = w.question.offerAtlas(f.Path, atlas)
	}

	hints := []hint.Hint{file}
	if solve := w.question.solveCommand(ctx, like); solve != nil && file.Commands == nil {
		hints = []hint.Hint{hint.Run(solve)} // it is then no news that no build would do
	} else if solve != nil {
		hints = []hint.Hint{hint.Run(solve), file}
	}
	if errors.Is(err, errNoFile) {
		hints = append(hints, otherFile)
	}
	return hint.With(err, hints...)
}

// atlasLike returns the default atlas of the dataset's game, and whether the
// question, which may be nil, can be asked of it.
func (q *Question) atlasLike(like schema.Spec) (schema.AtlasSpec, bool) {
	spec := schema.DefaultAtlas(like.Game)
	if q == nil {
		return spec, false
	}
	rule := cmp.Or(q.values["rule"], queries.DefaultRule(schema.Meta{Spec: like}))
	_, err := q.on(schema.Atlas{})
	if rule == engine.Plain && showsPlain(q.Name) {
		return spec, err == nil
	}
	spec.Rules = []string{rule}
	return spec, err == nil && spec.Budget.Check(rule) == nil
}

// offerAtlas suggests the atlas, and then the question.
func (q *Question) offerAtlas(path string, spec schema.AtlasSpec) hint.Hint {
	h := offerAtlas(path, q.command(), spec)
	if q.values["heaps"]+q.values["a"]+q.values["to"] != "" {
		h.Remark = "How far that atlas reaches shows only once it is made."
	}
	return h
}

// like returns the file's own dataset, or else a small one: of the game named, or
// of the first game and the rules of an atlas, or the default.
func (f *File) like(ctx context.Context, game string) schema.Spec {
	spec := DefaultSpec()
	if f.open != nil {
		switch about := f.open.About.(type) {
		case schema.Meta:
			if game == "" || game == about.Game {
				return about.Spec
			}
		case schema.Atlas:
			first, _ := f.texts(ctx, `SELECT game FROM main.games WHERE ordinal = 1`) // a failure leaves the default
			game, spec.Rules = cmp.Or(append([]string{game}, first...)...), about.Rules
		}
	}
	if parsed, err := engine.ParseGame(game); err == nil {
		spec.Game = parsed.String()
		if parsed.Splits() {
			spec = spec.Within(engine.Bounds{MaxCounters: SomeCounters})
		}
	}
	return spec
}
