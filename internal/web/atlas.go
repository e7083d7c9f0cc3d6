package web

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"

	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/schema"
)

// This file has the pages of an atlas, which holds the periods and classes of whole games. A class is a set of boards
// that can replace each other within any larger board without changing its value (see [engine.Chart]).

// gameLink returns the address of a game's page. It returns "" if the file is not an atlas, or lacks the game.
func (r request) gameLink(s subject, game string) string {
	if !r.backend.HasChoiceOfGame() || !slices.Contains(r.backend.Games(r.ctx), game) {
		return ""
	}
	return address("/game/"+url.PathEscape(game), "rule", s.Rule.Name)
}

type atlasPage struct {
	homePage
	Search   []field
	IsSearch bool // the page shows a search or a later page, so the list of games comes before the boxes
	Games    *resultPage
}

func (r request) atlasHome(home homePage, about schema.Atlas) (_ page, err error) {
	typed := r.params.Get("find")
	search := newGameSearch(typed, about.Scripts)
	// Preselect the best match in the boxes below. The game that was chosen before stays only if no game matches better.
	r.subject.Game = slices.MinFunc(append([]string{r.subject.Game}, r.backend.Games(r.ctx)...),
		func(a, b string) int { return search.rank(a) - search.rank(b) })
	home.frame = r.frame(home.Title)
	findings, _ := r.backend.Findings(r.ctx)
	v := &atlasPage{homePage: home, Search: r.search(typed), IsSearch: typed != "" || r.params.Has("page")}
	v.Title, v.Finding = "An atlas of games with a pass", "This atlas has "+findings+"."
	// The user can pick any game in these boxes, so they are offered even if the preselected game cannot answer them.
	games := append([]string{r.subject.Game}, r.backend.Games(r.ctx)...)
	v.Boxes = []box{r.lookUpBox(r.exampleForAll(games))}
	if about.Budget.MaxClasses > 0 {
		v.Boxes = append(v.Boxes, r.backwardBox("heaps"))
	}
	playable := slices.DeleteFunc(slices.Clone(games[:min(len(games), longestMenu+1)]), r.cannotPlay)
	if len(playable) > 0 {
		v.Boxes = append(v.Boxes, r.playBox(r.exampleForAll(playable), "you"))
	}
	if r.static {
		v.Scripts = about.Scripts
	}
	v.Games, err = r.linker().paged(r.periodSummaries("", search))
	return v, err
}

// exampleForAll returns a field for a position, with an example that the atlas can decide in the first of the games, and
// in the other games of a menu. It leaves aside any other game for which the atlas knows no heap at all.
func (r request) exampleForAll(games []string) field {
	decides := func(game, position string) bool {
		return r.file.Decides(r.ctx, ask.Subject{Game: game, Rule: r.subject.Rule}, position)
	}
	return field{Help: suchAs(r.example(func(position string) bool {
		return decides(games[0], position) && !slices.ContainsFunc(games[:min(len(games), longestMenu+1)],
			func(game string) bool { return decides(game, "1") && !decides(game, position) })
	}))}
}

// search returns the fields of the form that finds games.
func (r request) search(typed string) []field {
	find := field{Name: "find", Label: "game", Help: "name, octal code or set, or part of one",
		Value: typed}
	if slices.ContainsFunc(r.about.Carried(), func(s schema.Script) bool { return s.Constants() != nil }) {
		find.Help += "; or constants, as in P=4,Q=9"
	}
	return r.subject.withHiddenFields([]field{find})
}

// codeOf returns the octal code of a game, or "" if the game has none.
func codeOf(stored string) string {
	game, _ := engine.ParseGame(stored)
	return engine.OctalCode(game)
}

// periodSummaries returns an answer that gives the rows of the query periods as phrases, such as "12 from heap 71". It
// asks about the named game, or about all games if game is empty, and keeps the rows that the search finds, best first.
func (r request) periodSummaries(game string, search gameSearch) answer {
	return func(show ask.Show) ([]hint.Note, error) {
		q, err := ask.Ask("periods", ask.Values{"game": game})
		if err != nil {
			return nil, err
		}
		return r.file.Answer(r.ctx, q, func(rows output.Rows) error {
			var byRank [notFoundAtAll + 1][][]output.Cell
			row, err := rows.Next()
			for ; row != nil; row, err = rows.Next() {
				at := func(name string) string { return row[slices.Index(rows.Columns, name)].Text }
				rank := search.rank(at("game"))
				byRank[rank] = append(byRank[rank], []output.Cell{
					row[0], row[1], periodCell(at("period"), at("preperiod")),
					periodCell(at("plain_period"), at("plain_preperiod")),
					classesCell(at("classes"), at("reach"), at("stopped")),
				})
			}
			if err != nil {
				return err
			}
			columns := []string{"game", "rule", "period with the pass", "without it", "classes"}
			return show(output.List(columns, slices.Concat(byRank[:notFoundAtAll]...)))
		})
	}
}

func periodCell(period, preperiod string) output.Cell {
	if period == "" {
		return output.Text("none proved")
	}
	return output.Text(period + " from heap " + preperiod)
}

func classesCell(classes, reach, stopped string) output.Cell {
	why := map[engine.Stop]string{
		engine.AtMaxHeap:    "larger heaps were not tried",
		engine.AtMaxClasses: "larger heaps need too many classes",
		engine.AtEffort:     "the search then reached its limit on work",
	}
	switch {
	case stopped == "":
		return output.Text(classes + ", solved")
	case reach == "":
		return output.Text("not searched for")
	}
	return output.Text(fmt.Sprintf("%s for heaps up to %s; %s", classes, reach, why[engine.Stop(stopped)]))
}

type oneGamePage struct {
	frame
	Description          []string
	Code                 string  // the game's octal code, if it has one
	Search               []field // the form that finds games, shown if the requested game is refused
	Scripts              []schema.Script
	Boxes                []box
	Rules                []link
	Periods              *resultPage
	Picture              *image
	Sequence, Classes    *resultPage
	AllHeaps, AllClasses string
}

// shownHeaps is how many single heaps the page of a game lists.
const shownHeaps = 48

func gamePage(r request) error {
	if !r.backend.HasChoiceOfGame() {
		return notFound(r)
	}
	v := oneGamePage{frame: r.frame(gameName(r.subject.Game))}
	if err := cmp.Or(r.checkParams(), r.fillGamePage(&v)); err != nil {
		v = oneGamePage{frame: r.frame("No answer"), Search: r.search(r.typedGame())}
		r.refuse(&v.frame, err)
	}
	r.send("game.html", &v)
	return nil
}

func (r request) fillGamePage(v *oneGamePage) (err error) {
	s := r.subject
	v.Description, v.Code, v.Boxes = r.file.Describe(r.ctx, s.Game), codeOf(s.Game), r.boxes("heaps")
	v.Scripts = slices.DeleteFunc(slices.Clone(r.about.Carried()),
		func(c schema.Script) bool { return c.Game != s.Game })
	v.AllHeaps, v.AllClasses = s.link("/query/sequence"), s.link("/query/classes")
	for _, rule := range r.backend.Rules() {
		if rule != s.Rule.Name {
			v.Rules = append(v.Rules, link{"The same under " + rule, r.addressWith("rule", rule)})
		}
	}
	v.Sequence, err = r.linker().first(shownHeaps, r.shippedAnswer("sequence", nil))
	if err != nil {
		return err
	}
	v.Periods, err = r.linker().first(pageRows, r.periodSummaries(s.Game, gameSearch{}))
	if err == nil && r.file.WhyUnanswerable(r.ctx, "classes", s.Subject) == nil {
		v.Classes, err = r.linker().first(pageRows, r.shippedAnswer("classes", nil))
	}
	// imageOf can fail only in a report, and this page is never part of a report.
	v.Picture, _ = r.imageOf("sequence", s, "",
		"The values of single heaps, with and without the pass. They are listed below.")
	return err
}
