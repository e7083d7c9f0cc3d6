package ask

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/plot"
	"nimpass/schema"
)

// Graph reads the graph of play from a position of a dataset. The values give the position as "heaps", and may give the
// "rule" and the "game". If the file cannot supply the graph, the error's hints suggest a file that can, followed by the
// command again.
func (f *File) Graph(ctx context.Context, typed Values, g *plot.Graph, again hint.Command) error {
	q, err := Ask("options", typed)
	if err != nil {
		return hint.Usage(err)
	}
	if err := f.normalize(ctx, q); err != nil {
		return err
	}
	err = f.checkHasGraphs(ctx)
	if err == nil {
		err = f.readGraph(ctx, q, g)
	}
	if hint.FaultOf(err) != hint.Lacking && hint.FaultOf(err) != hint.Absent {
		return err
	}
	err = f.suggest(ctx, request{refusal: err, again: again, typedGame: q.game, question: q, forGraph: true})
	nodes, counted := f.countNodes(ctx, q)
	switch {
	case counted && nodes <= plot.MaxNodes:
		return err
	case counted && !g.OnlyWinning:
		return g.TooLarge(q.values["heaps"]) // No other file would help.
	}
	remark := fmt.Sprintf("Only such a file can tell whether the graph keeps within the limit of %d nodes.", plot.MaxNodes)
	return hint.With(err, append(hint.Of(err), hint.Hint{Remark: remark})...)
}

func (f *File) checkHasGraphs(ctx context.Context) error {
	open, err := f.Open(ctx)
	if err != nil {
		return err
	}
	about, isDataset := open.About.(schema.Meta)
	if !isDataset {
		return wrongKindError("plot graph", open.About, schema.Meta{})
	}
	if about.Partial {
		return hint.Lackingf("this file is partial: it holds only %s, and a graph needs the other positions too",
			keptPositions(about))
	}
	return nil
}

// readGraph fills in the graph by asking the question, which is for the options of a position, and then the same
// question for each option.
func (f *File) readGraph(ctx context.Context, q *Question, g *plot.Graph) error {
	if _, err := f.prepare(ctx, q); err != nil {
		return err
	}
	start := &View{Subject: f.subjectOf(ctx, q), At: q.values["heaps"]}
	if err := f.readValues(ctx, start, start.Rule.Name); err != nil {
		return err
	}
	g.Subtitle = start.Game + " under " + start.Rule.Name
	indexes := make(map[plot.Node]int)
	indexOf := func(position string, w Worth) int {
		node := plot.Node{Position: position, Rule: w.Rule.Name, Worth: w.Cells()[2].Text, IsLoss: w.Mex == 0}
		if w.IsValue() {
			node.Worth = strconv.Itoa(w.Mex)
		}
		if _, found := indexes[node]; !found {
			indexes[node], g.Nodes = len(g.Nodes), append(g.Nodes, node)
		}
		return indexes[node]
	}
	own, _ := start.Under(start.Rule)
	for from := indexOf(start.At, own); from < len(g.Nodes); from++ {
		node := g.Nodes[from]
		turns, err := f.readTurns(ctx, (&View{Subject: start.Subject, At: node.Position}).question("options", node.Rule))
		if err != nil {
			return err
		}
		for _, t := range turns {
			if !g.OnlyWinning || node.IsLoss || t.Mex == 0 {
				g.Arrows = append(g.Arrows, plot.Arrow{From: from, To: indexOf(t.To, t.Worth), IsPass: t.Pass})
			}
		}
		if len(g.Nodes) > plot.MaxNodes {
			return g.TooLarge(start.At)
		}
	}
	return nil
}

// countNodes estimates the nodes of the whole graph without a file, from the boards that the game's moves reach. If
// the rule has a pass, each board occurs both before and after the pass. It stops counting above [plot.MaxNodes]. It
// cannot count in a game of states or of a user's script.
func (f *File) countNodes(ctx context.Context, q *Question) (nodes int, counted bool) {
	game, playable := f.Game(ctx, q.game)
	start, err := input.Position(q.values["heaps"])
	if !playable || engine.HasStates(game) || err != nil || start.Counters() > engine.HeapSizeLimit {
		return 0, false
	}
	boards, seen := []engine.Position{start}, map[string]bool{start.String(): true}
	for i := 0; i < len(boards) && len(boards) <= plot.MaxNodes && err == nil; i++ {
		err = boards[i].Moves(game, func(to engine.Position) {
			if len(boards) <= plot.MaxNodes && !seen[to.String()] {
				boards, seen[to.String()] = append(boards, slices.Clone(to)), true
			}
		})
	}
	if f.subjectOf(ctx, q).Rule.AfterPass != "" {
		return 2 * len(boards), err == nil
	}
	return len(boards), err == nil
}
