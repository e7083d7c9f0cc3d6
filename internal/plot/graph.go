package plot

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"nimpass/internal/hint"
	"nimpass/internal/machine"
	"nimpass/internal/output"
	"nimpass/internal/words"
)

// This file writes a game graph in DOT, the language of Graphviz, and has Graphviz turn it into an image.

// GraphKind names the kind of plot that draws a game graph.
const GraphKind = "graph"

// MaxNodes is the size of the largest graph that is drawn.
const MaxNodes = 500

const (
	// maxCurvedArrows is the most arrows that get Graphviz's best layout. Its time grows steeply, to a quarter of a
	// minute for a Nim heap of 30, which has 960 arrows.
	maxCurvedArrows = 600
	// maxImageArrows is the most arrows in an image. Even a rough layout of more takes minutes.
	maxImageArrows = 3000
)

// GraphFormats lists the kinds of file that a graph can be written as.
func GraphFormats() []string { return append(Formats(), "dot") }

// A Graph is the positions that play reaches from the first of them, and the turns between them.
type Graph struct {
	Look
	Subtitle    string
	Nodes       []Node
	Arrows      []Arrow
	OnlyWinning bool // a win has only the arrows of its winning turns
}

// A Node is a position under the rule that is in force there.
type Node struct {
	Position, Rule string
	Worth          string // the value, or the outcome if the rule has no values
	IsLoss         bool
}

// An Arrow is a turn. From and To are indexes of nodes.
type Arrow struct {
	From, To int
	IsPass   bool
}

// ErrNoImage is wrapped by the error for a graph that can be written as DOT, but not as an image.
var ErrNoImage = errors.New("the graph cannot be drawn as an image")

// Draw returns the contents of a file of one of [GraphFormats]. If the graph's look leaves out the key, Draw returns the
// key as a note.
func (g *Graph) Draw(ctx context.Context, format string) (file []byte, notes []hint.Note, err error) {
	if g.NoKey {
		notes = append(notes, hint.Notef("Caption: %s", strings.Join(g.key(), " ")))
	}
	if format == "dot" {
		return g.dot(), notes, nil
	}
	if len(g.Arrows) > maxImageArrows {
		err := fmt.Errorf("%w: it has %s, and the limit is %s", ErrNoImage,
			words.Count(len(g.Arrows), "arrow"), words.Number(maxImageArrows))
		return nil, nil, hint.With(err, g.smaller())
	}
	file, err = g.image(ctx, format)
	return file, notes, err
}

// TooLarge returns the error for a graph that would have more than [MaxNodes] nodes.
func (g *Graph) TooLarge(position string) error {
	return hint.With(fmt.Errorf("the graph of %s has more than %d nodes, which is too many to read", position, MaxNodes),
		g.smaller())
}

func (g *Graph) smaller() hint.Hint {
	if g.OnlyWinning {
		return hint.Advice("a smaller position")
	}
	return hint.Advice("a smaller position, or --winning, which leaves out the turns that throw a win away")
}

// key returns the sentences that explain the graph.
func (g *Graph) key() []string {
	lines := []string{"A dark node is a loss for the player to move.", "A bold arrow is a winning turn."}
	if slices.ContainsFunc(g.Arrows, func(a Arrow) bool { return a.IsPass }) {
		lines[1] = "A bold arrow is a winning turn, and a dashed arrow is a pass."
	}
	if g.OnlyWinning {
		lines = append(lines, "From a win, only the winning turns are drawn.")
	}
	return lines
}

// quoted returns the lines as one string of DOT that Graphviz shows exactly as they are. In such a string, Graphviz
// reads backslash escapes and the entities of HTML.
func quoted(lines ...string) string {
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	for i, line := range lines {
		lines[i] = escaper.Replace(escaped(line))
	}
	return `"` + strings.Join(lines, `\n`) + `"`
}

func (g *Graph) dot() []byte {
	var text bytes.Buffer
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	const font = `fontname="Liberation Sans,Arial,Helvetica"`
	line("digraph game {")
	line("  graph [%s, fontsize=10, ranksep=0.35, nodesep=0.2];", font)
	line(`  node [%s, fontsize=10, shape=box, style="rounded,filled", fillcolor=white, margin="0.08,0.04"];`, font)
	line(`  edge [color="#777777", arrowsize=0.6, penwidth=0.7];`)
	if len(g.Arrows) > maxCurvedArrows {
		line("  graph [splines=line, nslimit=1, nslimit1=1, mclimit=0.1];")
	}
	if g.Size != (Size{}) {
		line(`  graph [size="%.3f,%.3f!", ratio=fill];`, g.Size.width/vg.Inch, g.Size.height/vg.Inch)
	}
	if !g.NoKey {
		line("  label=%s;", quoted(g.key()...))
	}
	// A graph has only one label. So the title is the label of a cluster, which holds everything and has no frame.
	title := []string{"Play from " + g.Nodes[0].Position, g.Subtitle}
	if g.Title != nil {
		title = []string{*g.Title}
	}
	line("  subgraph cluster_title {")
	line("    graph [label=%s, labelloc=t, fontsize=12, peripheries=0];", quoted(title...))
	for i, n := range g.Nodes {
		style := ""
		if n.IsLoss {
			style = fmt.Sprintf(`, fillcolor="#%02x%02x%02x", fontcolor=white`, markColour.R, markColour.G, markColour.B)
		}
		line("    n%d [label=%s%s];", i, quoted(n.Position, n.Rule+": "+n.Worth), style)
	}
	for _, a := range g.Arrows {
		var styles []string
		var attributes string
		if a.IsPass {
			styles = append(styles, "dashed")
		}
		if g.Nodes[a.To].IsLoss { // A turn wins exactly if it leaves a loss.
			styles, attributes = append(styles, "bold"), ", color=black, penwidth=2"
		}
		if styles != nil {
			attributes = fmt.Sprintf(` [style="%s"%s]`, strings.Join(styles, ","), attributes)
		}
		line("    n%d -> n%d%s;", a.From, a.To, attributes)
	}
	line("  }")
	line("}")
	return text.Bytes()
}

// image runs Graphviz's program dot.
func (g *Graph) image(ctx context.Context, format string) ([]byte, error) {
	command := exec.CommandContext(ctx, "dot", "-T"+format, "-Gmargin=0")
	if command.Err != nil {
		return nil, hint.With(machine.Blame(fmt.Errorf("%w: Graphviz's program dot is not installed", ErrNoImage)),
			hint.Advice("installing Graphviz, with apt install graphviz or brew install graphviz, or from graphviz.org"))
	}
	if format == "png" {
		command.Args = append(command.Args, fmt.Sprint("-Gdpi=", pixelsPerInch))
	}
	if format == "png" && g.Size == (Size{}) {
		command.Args = append(command.Args, "-Gsize=40,40") // in inches; this shrinks only a very large graph
	}
	// A newer Graphviz hides the date of a PDF in a compressed part, but lets this variable set it.
	command.Env = append(os.Environ(), "SOURCE_DATE_EPOCH=0")
	var complaint strings.Builder
	command.Stdin, command.Stderr = bytes.NewReader(g.dot()), &complaint
	file, err := command.Output()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil || len(file) <= pngHeaderBytes:
		cause := output.EscapeControls(strings.TrimSpace(complaint.String()))
		return nil, machine.Blame(fmt.Errorf("%w: Graphviz's program dot failed (%s): %.300s",
			ErrNoImage, command.ProcessState, cause))
	case format == "png":
		return withResolution(file, pixelsPerInch), nil
	case format == "pdf":
		return withoutDates(file), nil
	}
	return file, nil
}
