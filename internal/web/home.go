package web

import (
	"cmp"
	"context"
	"encoding/base64"
	"html/template"
	"math"
	"net/http"
	"slices"
	"strconv"

	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/plot"
	"nimpass/schema"
)

type homeView struct {
	frame
	Summary, Digest, Command string
	Rules                    []engine.Rule
	Rule                     string // that of the first answers

	// A dataset has these,
	Dataset           *schema.Meta
	Move              string
	Grids             []grid
	Witnesses, Losses *table
	LossPicture       template.URL
	// and an atlas these.
	Atlas *schema.Atlas
	Games *table

	Boxes []field // what both boxes take besides their own field
}

// A grid is nim-sum against value under one rule: a table, or a picture if that would be too large to read.
type grid struct {
	Rule    string
	Values  []int
	Rows    [][]link // by nim-sum and value
	Picture template.URL
}

const (
	gridCells  = 700       // in a table
	firstRows  = 10        // of a list on the first page
	drawnLimit = 5_000_000 // losses in a picture on the first page
)

func home(r request) {
	v, err := r.home(false)
	r.refuse(&v.frame, err)
	r.send("home.html", &v)
}

// Report returns the first page as a file that stands alone.
func Report(ctx context.Context, file *ask.File) ([]byte, error) {
	blank, err := http.NewRequestWithContext(ctx, http.MethodGet, "/", nil)
	if err != nil {
		return nil, err
	}
	v, err := request{Request: blank, ctx: ctx, file: file}.home(true)
	if err != nil {
		return nil, err
	}
	return render("home.html", &v)
}

func (r request) home(static bool) (homeView, error) {
	v := homeView{frame: r.frame("nimpass")}
	v.Static = static
	open, err := r.file.Open(r.ctx)
	if err != nil {
		return v, err
	}
	about := open.About
	v.Summary, v.Digest, v.Command, v.Rule = hint.Clip(about.Summary()), about.Entries()["digest"], about.Command(), r.defaultRule()
	v.Boxes = []field{{Name: "rule", Value: v.Rule, Required: true, Choices: rulesOf(about)}}
	for _, name := range rulesOf(about) {
		if rule, err := engine.ParseRule(name); err == nil {
			v.Rules = append(v.Rules, rule)
		}
	}
	if atlas, ok := about.(schema.Atlas); ok {
		v.Title, v.Atlas = "An atlas of games with a pass", &atlas
		return v, r.atlasHome(&v)
	}
	m, _ := about.(schema.Meta)
	game, err := engine.ParseGame(m.Game)
	if err != nil {
		return v, err
	}
	v.Title, v.Dataset, v.Move = hint.Clip(m.Game)+" with a pass", &m, hint.Clip(engine.Describe(game))
	return v, r.datasetHome(&v)
}

func (r request) datasetHome(v *homeView) (err error) {
	m, first := v.Dataset, func(query string) (*table, error) {
		t := &table{scope: scope{rule: v.Rule}, most: firstRows, noLinks: v.Static}
		return t, t.fill(r.asking(query, "rule", v.Rule))
	}
	for _, name := range m.Rules {
		if rule, _ := m.Rule(name); rule.HasValues && !m.Partial {
			g, err := r.grid(name, v.Static)
			if err != nil {
				return err
			}
			v.Grids = append(v.Grids, g)
		}
	}
	if rule, _ := m.Rule(v.Rule); rule.HasValues && !m.Partial {
		v.Witnesses, err = first("witnesses")
		return err
	}
	v.Losses, err = first("losses")
	if err == nil && m.Limits().Holds(engine.Position{1, 1, 1}) && m.Positions <= drawnLimit {
		v.LossPicture, err = r.pictureAt("losses", v.Rule, v.Static)
	}
	return err
}

func (r request) grid(rule string, static bool) (grid, error) {
	g := grid{Rule: rule}
	groups, err := r.file.Groups(r.ctx, rule, gridCells)
	if err != nil {
		return g, err
	}
	if groups == nil {
		g.Picture, err = r.pictureAt("groups", rule, static)
		return g, err
	}
	for value := range groups[0] {
		g.Values = append(g.Values, value)
	}
	for nimSum, counts := range groups {
		row := make([]link, len(counts))
		for value, n := range counts {
			if n > 0 {
				row[value].Text = strconv.Itoa(n)
			}
			if n > 0 && !static {
				row[value].Href = address("/query/heaps", "value", strconv.Itoa(value), "nim_sum", strconv.Itoa(nimSum), "rule", rule)
			}
		}
		g.Rows = append(g.Rows, row)
	}
	return g, nil
}

func (r request) atlasHome(v *homeView) (err error) {
	if v.Static {
		v.Games = &table{most: math.MaxInt, noLinks: true}
		return v.Games.fill(r.asking("periods"))
	}
	v.Games, err = r.paged(scope{}, r.asking("periods"))
	if err != nil {
		return err
	}
	games := field{Name: "game", Required: true}
	v.Games.Columns = slices.Insert(v.Games.Columns, 2, column{}, column{})
	for i, row := range v.Games.Rows {
		game, rule, links := row[0].Text, row[1].Text, make([]cell, 2)
		for j, query := range []string{"sequence", "classes"} {
			if query == "sequence" || v.Atlas.Budget.MaxClasses > 0 {
				links[j].link = link{query, address("/query/"+query, "game", game, "rule", rule)}
			}
		}
		v.Games.Rows[i], games.Choices = slices.Insert(row, 2, links...), append(games.Choices, game)
	}
	games.Choices = slices.Compact(games.Choices)
	v.Boxes = append([]field{games}, v.Boxes...)
	return nil
}

func (r request) draw(name, rule string) ([]byte, error) {
	kind, errKind := plot.Find(name)
	parsed, errRule := engine.ParseRule(rule)
	if err := cmp.Or(errKind, errRule); err != nil {
		return nil, statusError{err, http.StatusNotFound}
	}
	// The page has its own headings.
	figure, err := r.file.Figure(r.ctx, kind, plot.Request{Rule: parsed.Name, Title: new(string)}, nil)
	if err != nil {
		return nil, err
	}
	return figure.Draw("svg")
}

// pictureAt returns the address of a picture. In a page that stands alone, that is the picture itself.
func (r request) pictureAt(name, rule string, static bool) (template.URL, error) {
	if !static {
		return template.URL(address("/picture/"+name, "rule", rule)), nil
	}
	svg, err := r.draw(name, rule)
	return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg)), err
}

func picture(r request) {
	svg, err := r.draw(r.PathValue("kind"), r.URL.Query().Get("rule"))
	if err != nil {
		r.fail(err)
		return
	}
	r.out.Header().Set("Content-Type", "image/svg+xml")
	_, _ = r.out.Write(svg) // the reader has left
}
