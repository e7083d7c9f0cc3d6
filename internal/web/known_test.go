package web_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nimpass/engine"
	"nimpass/internal/script"
	kit "nimpass/internal/testkit"
	"nimpass/internal/web"
	"nimpass/schema"
)

func wythoff(t *testing.T) engine.Problem {
	p := kit.Problem(t, "nim", "restrictive", 2, 12, 0)
	game, err := script.Known(t.Context(), "wythoff")
	kit.Must(t, err)
	p.Game = game
	return p
}

// The expected values come from nimpass solve.
func TestAPositionShowsWhatTheFileKnows(t *testing.T) {
	atlas := newSite(t, atlasOf(t, 200, bothRules[:1], "nim"), web.DefaultLimits())
	atlas.expect("/position/4", http.StatusOK, "Its value is 3.")
	inOrder(t, atlas.expect("/position/4+7", http.StatusBadRequest, ""), "beyond this atlas", "What the file knows", ">plain<", ">3<")
	losses := siteOf(t, kit.Capped(wythoff(t), 0))
	page := losses.expect("/position/4+7", http.StatusOK, "")
	inOrder(t, page, "The player to move wins.", "Why the file cannot show more", "is worth more", "nimpass solve 4+7 --game wythoff")
	lacks(t, page, "Its value is")
	sheets := newSite(t, kit.Sheets(t, engine.Bounds{Heaps: 2, MaxHeap: 5}), web.DefaultLimits())
	lacks(t, sheets.expect("/position/2+3+4?rule=plain", http.StatusOK, "exact, in nim under plain"), "in nim under restrictive")
	sheets.expect("/query/target?heaps=2,5&value=1000", http.StatusOK, "2+5+995")
}

func TestNoPageAnswersForAnotherGame(t *testing.T) {
	s := siteOf(t, wythoff(t))
	for _, page := range []string{"/position/4+4?", "/position/4+4?play=you&", "/query/losses?", "/query/options?heaps=4,4&", "/?"} {
		lacks(t, s.expect(page+"game=nim", http.StatusBadRequest, "lacks the game nim"), "<table")
	}
}

func TestWhatIsCutOrBoundedSaysSo(t *testing.T) {
	spec := schema.DefaultAtlas("kayles", "half")
	spec.Budget.MaxClasses, spec.Budget.MaxHeap = 205, 180
	atlas := newSite(t, kit.Atlas(t, spec), web.DefaultLimits())
	atlas.expect("/position/100+200+300+401+502", http.StatusOK, "the first 12 of 29 winning turns")
	inOrder(t, atlas.expect("/game/half", http.StatusOK, ""), "Rows 1 to 48, and there are more", "Classes", "Rows 1 to 200, and there are more")

	s := siteOf(t, kit.Capped(kit.Problem(t, "nim", "restrictive", 3, 60, 0), 0))
	for _, page := range []string{"/query/losses?", "/query/losses?page=2&", "/query/heaps?value=0&", "/query/heaps?value=0&page=2&"} {
		lacks(t, s.expect(page+"limit=300", http.StatusOK, "at most 3 heaps of at most 60, only the losses, and no further"), "all rows")
		inOrder(t, s.expect(page+"limit=300", http.StatusOK, ""), "The output stops at limit 300", "Download the rows, at most 300")
	}
	s.expect(sql("SELECT * FROM moves"), http.StatusBadRequest, "so moves is empty")
	s.expect(sql("SELECT * FROM positions WHERE id < 0"), http.StatusOK, "No rows.")
}

func TestLinksThatLeaveAGameKeepTheChosenRule(t *testing.T) {
	s := siteOf(t, kit.Problem(t, "nim", "restrictive,nonempty", 3, 7, 0))
	played := s.expect(buttonIn(s.expect("/position/2+3+4?play=you&rule=nonempty", http.StatusOK, ""), "pass"), http.StatusOK, "")
	studied := s.expect(linkIn(s.expect("/position/1+2+3?rule=nonempty", http.StatusOK, ""), "pass"), http.StatusOK, "")
	for _, page := range []string{played, studied, s.expect(linkIn(studied, "1+2"), http.StatusOK, "")} {
		inOrder(t, page, `data-rule="plain"`)
		s.expect(linkIn(page, "nimpass.db"), http.StatusOK, `data-rule="nonempty"`)
	}
}

func TestAnAtlasFindsAGameByItsConstants(t *testing.T) {
	spec, path := schema.DefaultAtlas("nim"), filepath.Join(t.TempDir(), "take.star")
	spec.Budget.MaxHeap, spec.Budget.MaxClasses = 10, 0
	const source = "P, Q = 1, 2\ndef leaves(heap): return [heap - n for n in (P, Q) if n <= heap]\n"
	kit.Must(t, os.WriteFile(path, []byte(source), 0o600))
	members, err := script.Expand(path + ":P=4,40,Q=9,5")
	kit.Must(t, err)
	for _, member := range members {
		game, err := script.Read(t.Context(), member, func(script.Line) {})
		kit.Must(t, err)
		defer script.Close(game)
		spec.Games, spec.Defined = append(spec.Games, game.String()), append(spec.Defined, game)
	}
	s := newSite(t, kit.Atlas(t, spec), web.DefaultLimits())
	for typed, want := range map[string]string{
		"P=4": "p4_q9 p4_q5", "Q=9,P=4": "p4_q9", " q = 5  p = 40 ": "p40_q5", "P=5..50,Q=9": "p40_q9",
		"take.star:Q=9,P=4": "p4_q9", "other.star:P=4": "", "P=9": "", "N=4": "",
	} {
		page := s.expect("/?find="+url.QueryEscape(typed), http.StatusOK, "")
		found := slices.DeleteFunc(slices.Clone(spec.Games), func(game string) bool { return linkIn(page, game) == "" })
		kit.Equal(t, typed, found, strings.Fields(strings.ReplaceAll(want, "p", "script:take_p")))
	}
}

func TestAnAtlasReadsAGameAsItIsTyped(t *testing.T) {
	s := newSite(t, atlasOf(t, 30, bothRules[:1], "nim", "subtract:2,7,12", "kayles", "0.7"), web.DefaultLimits())
	for typed, game := range map[string]string{
		"2, 7, 12": "subtract:2,7,12", "{12,7,2}": "subtract:2,7,12", "77": "kayles", "0.7": "kayles", ".7": "octal:0.7", " KAYLES ": "kayles",
	} {
		if page := s.expect("/?find="+url.QueryEscape(typed), http.StatusOK, ""); linkIn(page, game) == "" || linkIn(page, "nim") != "" {
			t.Errorf("%q does not find %s alone", typed, game)
		}
	}
	s.expect("/game/kayles", http.StatusOK, "octal code is <strong>0.77")
	for _, page := range []string{"/game/kaylez", "/position?heaps=3&game=kaylez", "/query/groups?game=kaylez", "/query?game=kaylez"} {
		inOrder(t, s.expect(page, http.StatusBadRequest, ""), "did you mean kayles", "<form")
	}
}

func TestAnAtlasHasTheSameBoxesWhicheverGameIsFirst(t *testing.T) {
	var boxes [2][]string
	for i, games := range [][]string{{"nim", "kayles"}, {"kayles", "nim"}} {
		page := newSite(t, atlasOf(t, 30, bothRules[:1], games...), web.DefaultLimits()).expect("/", http.StatusOK, "")
		for _, box := range form.FindAllString(page, -1) {
			before, _, _ := strings.Cut(box, `name="game"`)
			boxes[i] = append(boxes[i], before)
		}
	}
	kit.Equal(t, "the boxes", boxes[0], boxes[1])
}

func TestAUsersOwnWordsAreKept(t *testing.T) {
	s := defaultSite(t)
	s.expect(sql(`SELECT [a -b] FROM positions`), http.StatusBadRequest, "no such column: a -b")
	s.expect("/", http.StatusOK, "smallest pair", "Host", "LOCALHOST:80")
	p := kit.Problem(t, "nim", "restrictive", 2, 4, 0)
	p.Game = kit.Script(t, "\"\"\"Take one.\n\nIt is a\nsmall game.\"\"\"\ndef leaves(heap):\n    return [heap - 1]\n")
	inOrder(t, siteOf(t, p).expect("/", http.StatusOK, ""), ">test (a user’s script) with a pass</h1>", "<p>Take one.</p>", "<p>It is a small game.</p>")
}
