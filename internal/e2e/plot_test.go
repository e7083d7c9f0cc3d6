//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	kit "nimpass/internal/testkit"
)

func TestPlotRefusesAnEditedAtlas(t *testing.T) {
	for _, edit := range []string{
		"UPDATE games SET period = 1000000000", "UPDATE games SET plain_preperiod = 9223372036854775807",
		"UPDATE sequences SET value = 9223372036854775807 WHERE heap = 5", "UPDATE sequences SET heap = 1000000000 WHERE heap = 5",
	} {
		dir := folderWith(t, "atlas kayles")
		kit.Edit(t, filepath.Join(dir, "nimpass.db"), edit)
		contains(t, sh(t, dir, "! nimpass plot sequence --out x.png"), "the file is damaged", "nimpass verify")
		kit.Equal(t, "files", kit.Files(t, dir), []string{"nimpass.db"})
	}
}

func TestPlotNamesWhatTheMachineLacks(t *testing.T) {
	dir := folderWith(t, "build")
	out := sh(t, dir, "! TMPDIR=$PWD/missing nimpass plot sql 'SELECT value, 1 FROM generate_series(1, 1100000)' --out x.pdf")
	contains(t, out, "nimpass: a picture of more than a million rows needs room in the temporary folder", "missing")
	kit.Equal(t, "files", kit.Files(t, dir), []string{"nimpass.db"})
}

// A dotGraph is a graph as Graphviz itself reads it.
type dotGraph struct {
	Objects []struct { // first the cluster, then the nodes
		Label, Fontcolor string
		Texts            []struct{ Text string } `json:"_ldraw_"`
	}
	Edges []struct {
		Tail, Head int
		Style      string
	}
}

func readDot(t *testing.T, dir, command string) (g dotGraph) {
	kit.Tool(t, "dot")
	kit.Must(t, json.Unmarshal([]byte(sh(t, dir, command+" --out g.dot 2>/dev/null && dot -Tjson g.dot")), &g))
	return g
}

// From 1+2+3, play reaches 14 boards by 38 moves. Each occurs with and without the pass, and only the empty board has no pass.
func TestTheGraphOfOneTwoThree(t *testing.T) {
	const title = `a "b" \N \ &amp; <c> -> }`
	dir := folderWith(t, "build")
	g, passes := readDot(t, dir, "nimpass plot graph '3, 2, 1' --title '"+title+"'"), 0
	for _, e := range g.Edges {
		passes += strings.Count(e.Style, "dashed")
	}
	if len(g.Objects)-1 != 28 || len(g.Edges) != 89 || passes != 13 {
		t.Errorf("there are %d nodes and %d arrows, of which %d are passes", len(g.Objects)-1, len(g.Edges), passes)
	}
	if texts := g.Objects[0].Texts; texts[len(texts)-1].Text != title {
		t.Errorf("Graphviz draws the title as %v", texts)
	}
	for format, start := range map[string]string{"png": "\x89PNG", "svg": "<?xml", "pdf": "%PDF"} {
		draw := "nimpass plot graph 1+2 --size 8x6cm --out g." + format
		sh(t, dir, draw+" && cp g."+format+" first && "+draw+" && cmp first g."+format)
		if file := string(kit.Read(t, filepath.Join(dir, "first"))); !strings.HasPrefix(file, start) || strings.Contains(file, "(D:20") {
			t.Errorf("the %s starts with %.20q, or has a date", format, file)
		}
	}
	size, err := png.DecodeConfig(bytes.NewReader(kit.Read(t, filepath.Join(dir, "g.png"))))
	if err != nil || size.Width > 504 || size.Height > 378 || size.Height < 340 { // 8 by 6 cm at 160 pixels an inch
		t.Errorf("the PNG is %d by %d pixels: %v", size.Width, size.Height, err)
	}
}

// In every graph, a node is dark exactly if no arrow leads from it to a dark node, and its value is the mex of its options.
func TestAGraphObeysTheDefinition(t *testing.T) {
	for build, graph := range map[string]string{
		"--rules no_repeat,per_player":       "2+3 --rule no_repeat",
		"--rules per_player":                 "1+3",
		"--game kayles --max-counters 7":     "7",
		"--game queen --box 4,4":             "3,4",
		"--game chocolate --max-heap 4":      "1,1,2 --rule permissive",
		"--rules restrictive_2 --max-heap 4": "2+3+4 --winning",
	} {
		g := readDot(t, folderWith(t, "build "+build), "nimpass plot graph "+graph)
		isLoss := func(node int) bool { return g.Objects[node].Fontcolor == "white" }
		worth := func(node int) string { _, w, _ := strings.Cut(g.Objects[node].Label, ": "); return w }
		onlyWinning := strings.Contains(graph, "--winning")
		for node := 1; node < len(g.Objects); node++ {
			options, canWin := map[string]bool{}, false
			for _, e := range g.Edges {
				if e.Tail != node {
					continue
				}
				options[worth(e.Head)], canWin = true, canWin || isLoss(e.Head)
				if strings.Contains(e.Style, "bold") != isLoss(e.Head) || onlyWinning && isLoss(node) == isLoss(e.Head) {
					t.Errorf("%s: the arrow %+v is wrong", graph, e)
				}
			}
			mex := 0
			for options[strconv.Itoa(mex)] {
				mex++
			}
			if value, err := strconv.Atoi(worth(node)); isLoss(node) == canWin || err == nil && !onlyWinning && value != mex {
				t.Errorf("%s: the node %q has the options %v", graph, g.Objects[node].Label, options)
			}
		}
	}
}

func TestAGraphSaysHowToGetGraphviz(t *testing.T) {
	dir := folderWith(t, "build")
	const withoutGraphviz = `program=$(command -v nimpass); PATH=/nowhere; `
	contains(t, sh(t, dir, withoutGraphviz+"! $program plot graph 3 --out g.png"), "install graphviz", "try: nimpass plot graph 3 --out g.dot")
	sh(t, dir, withoutGraphviz+"$program plot graph 3 --out g.dot")
	kit.Equal(t, "files", kit.Files(t, dir), []string{"g.dot", "nimpass.db"})
}

// Under restrictive, the queen has one loss for each x up to 60. Only (0, 0) loses both with and without the pass.
func TestTheLossesOfTheQueenAreSeen(t *testing.T) {
	dir := folderWith(t, "build --game queen --box 60,1000 --rules restrictive")
	sh(t, dir, "nimpass plot sql 'SELECT x, y, restrictive = 0 FROM positions' --out map.png")
	picture, err := png.Decode(bytes.NewReader(kit.Read(t, filepath.Join(dir, "map.png"))))
	kit.Must(t, err)
	// The map is the first 61 columns of cells from the left. Each must have yellow in it.
	var hasYellow []bool
	for x := range picture.Bounds().Dx() {
		purple, yellow := false, false
		for y := range picture.Bounds().Dy() {
			r, g, b, _ := picture.At(x, y).RGBA()
			purple, yellow = purple || g < r/8 && r < b, yellow || b < g/4 && g > 0xc000
		}
		if !purple && hasYellow != nil {
			break
		}
		if purple {
			hasYellow = append(hasYellow, yellow)
		}
	}
	if len(hasYellow) < 61 || slices.Contains(hasYellow, false) {
		t.Errorf("the map is %d pixels wide, and has no loss at pixel %d", len(hasYellow), slices.Index(hasYellow, false))
	}

	const overlay = "SELECT x, y, 'with' FROM positions WHERE restrictive = 0 AND x >= :x UNION ALL SELECT x, y, 'without' FROM positions WHERE plain = 0"
	for from, want := range []string{"1\n", "0\n"} {
		got := sh(t, dir, fmt.Sprintf(`nimpass plot sql "%s" -p x=%d --y-range 0:1000 --out o.svg 2>/dev/null; grep -c '>both<' o.svg || true`, overlay, from))
		kit.Equal(t, "whether the key has both", []string{got}, []string{want})
	}
	sh(t, dir, "nimpass plot losses --out losses.svg; grep -q '>60<' losses.svg && ! grep -q '>1,000<' losses.svg")
}
