package web_test

import (
	"net/http"
	"regexp"
	"testing"

	"nimpass/engine"
	"nimpass/internal/script"
	kit "nimpass/internal/testkit"
	"nimpass/schema"
)

// The smallest board of Kayles that is worth 15 is 2+5+27.
func TestASearchPrefersTheExactGame(t *testing.T) {
	s := siteOfFile(t, kit.Atlas(t, schema.DefaultAtlas("dawsons-kayles", "octal:0.71", "octal:0.7", "kayles")))
	for search, game := range map[string]string{"kayles": "kayles", "+Kayles": "kayles", "0.7&game=octal:0.71": "octal:0.7", "77": "kayles"} {
		page := s.shows("/?find="+search, "<option selected>"+game+"</option>")
		kit.Equal(t, "the first game", []string{s.linkAfter(page, `<td><a `)}, []string{"/game/" + game + "?rule=restrictive"})
	}
	s.shows("/?find=kayl&game=kayles", "<option selected>kayles</option>", "dawsons-kayles</a>")
	s.shows("/query/heaps?game=kayles&value=15", "2+5+27")
}

const highPass = "def leaves(heap): return range(heap)\ndef may_pass(board): return max([0] + board) > 2\n"

func TestAPartialFileDrawsThePassAsItIs(t *testing.T) {
	p := kit.Problem(t, "nim", "own", 3, 7, 0)
	p.Game = kit.Script(t, highPass)
	s := siteOfFile(t, kit.Build(t, kit.Capped(p, 0)))
	s.shows("/position/1+1", `class="token spent"`, "; not legal here, by the script")
	s.shows("/position/3+4", `class="token"`)
	s.shows("/position/3", `class="token unknown"`, "cannot tell whether it is legal") // a win, so it has no row

	p = kit.Problem(t, "subtract:2", "restrictive", 2, 7, 0)
	s = siteOfFile(t, kit.Build(t, kit.Capped(p, 0)))
	s.shows("/position/1+1", `class="token spent"`, "Play has ended")
	s.shows("/position/2", `class="token"`)
}

func TestAPartialFileOfStatesShowsAWin(t *testing.T) {
	site := func(name string, box ...int) site {
		game, err := script.Known(t.Context(), name)
		kit.Must(t, err)
		return siteOfFile(t, kit.Build(t, kit.Capped(engine.Problem{Game: game, Rules: []string{"restrictive"}, Box: box}, 0)))
	}
	site("queen", 9, 9).expect("/position/3,3", http.StatusOK, "The player to move wins")
	site("queen", 9, 9).shows("/position/3,30", `role="alert"`, "not The player to move wins")
	site("chocolate", 4, 4, 4).expect("/position/1,1,2", http.StatusOK, "The player to move wins")
	site("chocolate", 4, 4, 4).shows("/position/1,3,1", `role="alert"`, "not The player to move wins") // not legal
}

func TestARefusalGivesTheTrueCause(t *testing.T) {
	spec := schema.DefaultAtlas("kayles")
	spec.Budget.MaxClasses = 0
	atlas := siteOfFile(t, kit.Atlas(t, spec))
	atlas.shows("/position/7", "a value under restrictive needs classes", "not is not one heap")
	atlas.shows("/query/company?a=0&b=1", "not is not one heap")
	atlas.shows("/query/company", "Not offered: company needs boards of several heaps", "not such as")
	atlas.shows("/position/0", "not Play against the file")
	atlas.shows("/query/winning-moves", "computed from the game's moves", "not partial file", "not file of sheets")
	atlas.shows("/position?heaps=1,000,000", "write 1000000 for one heap", "not 1+000")

	losses := siteOfFile(t, kit.Build(t, kit.Capped(kit.Problem(t, "nim", "restrictive", 3, 7, 0), 0)))
	losses.shows("/query/heaps?value=10", "cannot say which positions are worth 10")
}

func TestTwoFieldsHaveDifferentExamples(t *testing.T) {
	example := regexp.MustCompile(`such as ([^<]*)</small>`)
	for _, page := range []string{
		defaultSite(t).shows("/query/company"), defaultSite(t).shows("/query/compare"), statesSite(t, "queen", 6, 6).shows("/query/compare"),
		siteOfFile(t, kit.Atlas(t, schema.DefaultAtlas("kayles"))).shows("/query/company"),
	} {
		if found := example.FindAllStringSubmatch(page, -1); len(found) != 2 || found[0][1] == found[1][1] {
			t.Errorf("the examples are %q", found)
		}
	}
}

func TestTheNameOfADownloadSaysWhatIsMissing(t *testing.T) {
	whole := defaultSite(t)
	partial := siteOfFile(t, kit.Build(t, kit.Capped(kit.Problem(t, "nim", "restrictive", 3, 7, 0), 0)))
	for want, address := range map[string]string{
		"losses-nim-restrictive.csv":                 whole.URL + "/query/losses?format=csv&limit=2000",
		"losses-nim-restrictive-first-3.csv":         whole.URL + "/query/losses?format=csv&limit=3",
		"losses-nim-restrictive-first-3-partial.csv": partial.URL + "/query/losses?format=csv&limit=3",
		"rows-partial.json":                          partial.URL + sql("SELECT heaps FROM positions") + "&format=json",
		"picture-partial.svg":                        partial.URL + sql("SELECT h1, h2 FROM positions") + "&format=svg",
	} {
		response, err := whole.Client().Get(address)
		kit.Must(t, err)
		kit.Must(t, response.Body.Close())
		kit.Equal(t, "the download", []string{response.Header.Get("Content-Disposition")}, []string{"attachment; filename=" + want})
	}
}
