package web_test

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"nimpass/engine"
	"nimpass/internal/script"
	kit "nimpass/internal/testkit"
	"nimpass/internal/web"
	"nimpass/schema"
)

// shows fetches a page and checks that it contains each text. If a text starts with "not ", the page must not contain
// the rest of that text.
func (s site) shows(path string, texts ...string) string {
	s.t.Helper()
	_, page, err := s.try(s.t.Context(), path)
	kit.Must(s.t, err)
	_, main, _ := strings.Cut(html.UnescapeString(page), "</head>")
	for _, text := range texts {
		if part, lacks := strings.CutPrefix(text, "not "); strings.Contains(main, part) == lacks {
			s.t.Errorf("%s should show %q:\n%.3000s", path, text, main)
		}
	}
	return page
}

// linkAfter returns the address in the first href attribute that directly follows a match of the pattern.
func (s site) linkAfter(page, pattern string) string {
	s.t.Helper()
	match := regexp.MustCompile(pattern + `href="([^"]*)"`).FindStringSubmatch(page)
	if match == nil {
		s.t.Fatalf("no link follows %s", pattern)
	}
	return html.UnescapeString(match[1])
}

func siteOfFile(t *testing.T, path string) site { return newSite(t, path, web.DefaultLimits()) }

func nimSite(t *testing.T, rules string) site {
	return siteOfFile(t, kit.Build(t, kit.Problem(t, "nim", rules, 3, 4, 0)))
}

func statesSite(t *testing.T, name string, box ...int) site {
	game, err := script.Known(t.Context(), name)
	kit.Must(t, err)
	return siteOfFile(t, kit.Build(t, engine.Problem{Game: game, Rules: []string{"restrictive"}, Box: box}))
}

func TestNoPageClaimsTooMuch(t *testing.T) {
	atlas := siteOfFile(t, atlasOf(t, 800, bothRules[:1], "nim", "kayles", "0.6", "0.76"))
	atlas.shows("/query/company?a=1,1&b=3,3", "No company with heaps of at most 3 tells them apart.")
	atlas.shows("/query/company?a=1&b=4&game=kayles", "No company tells them apart.")
	atlas.shows("/query/heaps?value=10", "There is no such board with heaps of at most 3.")
	atlas.shows("/position/801", "the single heaps of nim under restrictive end at 800", "not boards of several")
	atlas.expect("/picture/sequence?game=0.6", http.StatusOK, "not known")
	atlas.expect(atlas.linkAfter(atlas.shows("/query/sequence?game=0.76"), `>latex</a> <a `), http.StatusOK, "\n# Note: the terms end before n = 744")
	atlas.shows("/position/1000000+2000000?game=kayles", "wins, by the ", ">pass</a>")

	misere := nimSite(t, "misere_restrictive")
	misere.shows("/query/options", "not the player to move has lost.")
	misere.shows("/query/winning-moves", "not the player to move loses.")
	misere.shows("/sql?q="+url.QueryEscape("SELECT * FROM positions WHERE misere_restrictive = 0"), "Try misere_restrictive = 'loss'")
	misere.shows("/query/differences", "<option selected>misere_restrictive</option>", "<option selected>misere</option>")
	misere.shows("/query/heaps?value=0&nim_sum=&heap_count=1&counters=&contains=&rule=misere_restrictive", "The positions that the player to move loses")

	losses := siteOfFile(t, kit.Build(t, kit.Capped(kit.Problem(t, "half", "restrictive", 2, 9, 0), 0)))
	for _, ended := range []string{"0", "1+1"} {
		losses.shows("/position/"+ended, "Play has ended", "token spent", "not every turn leaves")
	}
	losses = siteOfFile(t, kit.Build(t, kit.Capped(kit.Problem(t, "nim", "restrictive", 2, 9, 0), 0)))
	losses.shows("/position/1+1", "wins, by the pass.", "not rule=plain")
}

func TestAPageKeepsWhatTheUserChose(t *testing.T) {
	s := nimSite(t, "no_repeat,restrictive")
	page := s.shows("/position/1+2?rule=no_repeat", "The rule in force is <strong>no_repeat</strong>", "not >no_repeat_passed</option>")
	s.shows(s.linkAfter(page, `<tr><td><a `), "in force is <strong>plain</strong>. Other pages are under <strong>no_repeat</strong>")
	page = s.shows(s.linkAfter(page, `<td>pass</td><td><a `))
	page = s.shows(s.linkAfter(page, `id="play" `))
	page = s.shows(pressing(page, "1"), `"/sql?rule=no_repeat"`, `name="heaps" value="1+2"`)
	s.shows(s.linkAfter(page, `id="(?:restart|again)" `), "The position 1+2", `"/sql?rule=no_repeat"`)
	s.shows("/sql?rule=no_repeat", "rule+%3D+%27no_repeat%27", "not rule+%3D+%27restrictive%27")

	own := kit.Problem(t, "nim", "restrictive,own", 2, 4, 0)
	own.Game = kit.Script(t, "def leaves(heap): return range(heap)\ndef may_pass(board): return max([0] + board) > 2")
	s = siteOfFile(t, kit.Build(t, own))
	s.shows("/", "<option selected>own</option>", "not <option selected>restrictive</option>")
	s.shows("/position/1+1", "in force is <strong>own</strong>")

	spec := schema.DefaultAtlas("0.01", "kayles", "subtract:2,7,12")
	spec.Budget.MaxClasses = 0
	s = siteOfFile(t, kit.Atlas(t, spec))
	s.shows("/?find=0.77", "<option selected>kayles</option>", "not <option selected>octal:0.01</option>")
	s.shows("/query/sequence?game=2,+7,+12", "subtract:2,7,12 under restrictive", `not role="alert"`)
	s.shows("/position/5?game=kales", "did you mean kayles?", "not wythoff")
	// This atlas knows 1+1 only without the pass, so a form that asks under restrictive must not offer 1+1.
	s.shows("/position/1+1?game=2,7,12&rule=plain&chosen=restrictive", `name="heaps" value=""`, `not role="alert"`)
	s.shows("/position/5?game=2,7,12&rule=plain&chosen=restrictive", `name="heaps" value="5"`)
}

func TestAPlayerCanTypeATurn(t *testing.T) {
	const game = "/position/(4,%205)?play=you&start=(4,%205)&start_rule=restrictive&turns=&leave="
	s := statesSite(t, "queen", 6, 6)
	s.shows(game+"2+3", "You moved from (4, 5) to (2, 3).", "The file ")
	s.shows(game+"y%3D1,x%3D4", "You moved from (4, 5) to (4, 1).")
	s.shows(game+"Pass", "You passed.")
	s.shows(game+"1,1", "no move from (4, 5) leads to (1, 1)", "Your turn", `name="leave" value="1,1"`)
	s.shows("/query/compare", "<span>x, y <small>the first position, such as (")
	s.shows("/query/heaps", `not name="contains"`)
}

func TestARefusalLeadsOn(t *testing.T) {
	s := statesSite(t, "chocolate", 4, 4, 4)
	for _, illegal := range []string{"1,3,1", "9,9,9"} {
		s.shows("/position/"+illegal, `href="/?rule=restrictive#legal"`, "not chocolate.star")
	}
	s.shows("/", `<span id="legal">def legal(`)
	s.shows("/position/9,0,0", "<p><code>nimpass solve", "<em>or instead</em> <code>nimpass build", "<em>and then</em> <code>nimpass query")

	limits := web.DefaultLimits()
	limits.SQLTime = 2 * time.Second
	s = newSite(t, kit.Build(t, kit.Default(t)), limits)
	const endless = "/sql?q=WITH+RECURSIVE+n(i)+AS+(SELECT+1+UNION+ALL+SELECT+i%2B1+FROM+n)+SELECT+"
	s.shows(endless+"i+FROM+n", "Rows 1 to 200 of at least ")
	s.shows(endless+"max(i)+FROM+n", "a condition that ends the recursion")
}

func TestAnAddressMayNotGiveTwoValuesOfOneParameter(t *testing.T) {
	s := siteOfFile(t, kit.Build(t, kit.Default(t)))
	for _, address := range []string{
		"/query/losses?rule=plain&rule=permissive", "/query/heaps?value=0&nim-sum=1&nim_sum=3", "/query/losses?limit=1&limit=2",
		"/sql?q=SELECT+:a&:a=1&:a=2", "/position/3?rule=plain&rule=permissive", "/picture/groups?rule=plain&rule=permissive",
	} {
		s.expect(address, http.StatusBadRequest, "is given twice")
	}
	s.expect("/query/heaps?value=10&rule=restrictive&rule=restrictive&contains=2&contains=5", http.StatusOK, "2+5+6")

	s = siteOfFile(t, atlasOf(t, 20, bothRules, "kayles", "half"))
	s.expect("/game/kayles?game=half", http.StatusBadRequest, "is given twice")
	s.expect("/game/kayles?game=0.77", http.StatusOK, "kayles")
}
