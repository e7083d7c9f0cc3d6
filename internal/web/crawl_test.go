package web_test

import (
	"cmp"
	"html"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/script"
	kit "nimpass/internal/testkit"
	"nimpass/internal/web"
	"nimpass/queries"
	"nimpass/schema"
)

func atlasOf(t *testing.T, maxHeap int, rules []string, games ...string) string {
	spec := schema.DefaultAtlas(games...)
	spec.Rules, spec.Budget.MaxHeap = rules, maxHeap
	return kit.Atlas(t, spec)
}

var bothRules = []string{"restrictive", "nonempty"}

// kindsOfFile has a function for each kind of file that the browser must serve. The function builds the file.
var kindsOfFile = map[string]func(t *testing.T) string{
	"default":       func(t *testing.T) string { return kit.Build(t, kit.Default(t)) },
	"misere":        datasetOf("nim", "misere_restrictive", 2, 4, 0),
	"plain alone":   datasetOf("nim", "plain", 1, 2, 0),
	"large heaps":   datasetOf("nim", "restrictive", 2, 40, 0),
	"several rules": datasetOf("kayles", "per_player,no_repeat_2,permissive", 0, 0, 7),
	"no values":     datasetOf("half", "per_player", 2, 5, 0),
	"losses": func(t *testing.T) string {
		return kit.Build(t, kit.Capped(kit.Problem(t, "nim", "nonempty", 3, 9, 0), 0))
	},
	"small values": func(t *testing.T) string {
		return kit.Build(t, kit.Capped(kit.Problem(t, "nim", "restrictive", 3, 9, 0), 3))
	},
	"script": func(t *testing.T) string {
		p := kit.Problem(t, "nim", "restrictive", 2, 9, 0)
		p.Game = kit.Script(t, "\"\"\"Take <b>one</b> or three.\"\"\"\ndef leaves(heap):\n    return [heap - n for n in (1, 3) if n <= heap]\n")
		return kit.Build(t, p)
	},
	"own": func(t *testing.T) string {
		p := kit.Problem(t, "nim", "restrictive,own", 2, 4, 0)
		p.Game = kit.Script(t, "def leaves(heap): return range(heap)\ndef may_pass(board): return max([0] + board) > 2")
		return kit.Build(t, p)
	},
	"states":     func(t *testing.T) string { return kit.Build(t, smallGameOfStates(t)) },
	"low states": func(t *testing.T) string { return kit.Build(t, kit.Capped(smallGameOfStates(t), 1)) },
	"chocolate": func(t *testing.T) string {
		game, err := script.Known(t.Context(), "chocolate")
		kit.Must(t, err)
		return kit.Build(t, engine.Problem{Game: game, Rules: []string{"no_repeat"}, Box: []int{2, 2, 4}})
	},
	"no classes": func(t *testing.T) string {
		spec := schema.DefaultAtlas("subtract:2,7,12", "kayles", "squares")
		spec.Budget.MaxClasses, spec.Budget.MaxHeap = 0, 200
		return kit.Atlas(t, spec)
	},
	"unknown values": func(t *testing.T) string {
		spec := schema.DefaultAtlas("0.76")
		spec.Budget.MaxClasses, spec.Budget.MaxHeap = 40, 400
		return kit.Atlas(t, spec)
	},
	"two reaches": func(t *testing.T) string { return atlasOf(t, 60, bothRules, "0.22", "kayles", "nim", "0.74") },
	"sheets":      func(t *testing.T) string { return kit.Sheets(t, engine.Bounds{Heaps: 2, MaxHeap: 3}) },
}

func datasetOf(game, rules string, heaps, maxHeap, maxCounters int) func(t *testing.T) string {
	return func(t *testing.T) string {
		return kit.Build(t, kit.Problem(t, game, rules, heaps, maxHeap, maxCounters))
	}
}

func smallGameOfStates(t *testing.T) engine.Problem {
	const source = "def legal(x, y): return x != 3\n" +
		"def options(x, y): return [slide(-1, 0), slide(-2, 1), slide(0, -1, most=2)]"
	return engine.Problem{Game: kit.Script(t, source), Rules: []string{"restrictive"}, Box: []int{5, 4}}
}

// onEachKindOfFile runs a test on every kind of file. A quick run takes only a dataset of heaps, a dataset of states,
// an atlas and a file of sheets.
func onEachKindOfFile(t *testing.T, test func(t *testing.T, name, path string)) {
	for name, build := range kindsOfFile {
		t.Run(name, func(t *testing.T) {
			if !slices.Contains([]string{"losses", "states", "no classes", "sheets"}, name) {
				kit.Long(t)
			}
			t.Parallel()
			test(t, name, build(t))
		})
	}
}

var (
	address   = regexp.MustCompile(`(?:href|src|srcset)="([^"]*)"[^>]*>([^<]*)`)
	subjectOf = regexp.MustCompile(`data-game="([^"]*)" data-rule="([^"]*)"`)
	form      = regexp.MustCompile(`(?s)<form action="([^"]*)".*?</form>`)
	filledIn  = regexp.MustCompile(`name="([^"]*)"(?: value="([^"]*)"|>(?:<option>[^<]*</option>|<option value="">[^<]*</option>)*<option selected>([^<]*))`)
	// toFillIn matches a field that must be filled in, with its example if it has one.
	toFillIn = regexp.MustCompile(`(?:such as (\([^)]*\)|[\d+]+)[^<]*</small></span>\s*)?<input name="([^"]*)" value=""[^>]* required`)
	values   = regexp.MustCompile(`(format=[^&]*)|=[^&]*|^/(position|game|sheet)/[^?]*`)
	tags     = regexp.MustCompile(`<[^>]*>`)
)

// A step is a link, with the page that it is on and the words that stand with it.
type step struct{ address, from, game, rule, words string }

// steps returns the links of a page, and its forms as they would be sent with their own examples. A value has the
// example 0. A form with any other field that needs typing is left out.
func steps(from, page string) (found []step) {
	subject := subjectOf.FindStringSubmatch(page)
	if subject == nil {
		return nil
	}
	add := func(address, words string) {
		found = append(found, step{html.UnescapeString(address), from, html.UnescapeString(subject[1]), subject[2], html.UnescapeString(words)})
	}
	for _, at := range address.FindAllStringSubmatchIndex(page, -1) {
		before, words := page[:at[0]], page[at[4]:at[5]]
		if row := strings.LastIndex(before, "<tr>"); row > strings.LastIndex(before, "</tr>") {
			words, _, _ = strings.Cut(page[row:], "</tr>")
		}
		if heading := strings.LastIndex(before, "<h3>"); heading >= 0 {
			text, _, _ := strings.Cut(page[heading:], "</h3>")
			words += " " + text
		}
		if path, _, _ := strings.Cut(html.UnescapeString(page[at[2]:at[3]]), "#"); strings.HasPrefix(path, "/") {
			add(html.EscapeString(path), tags.ReplaceAllString(words, " "))
		}
	}
	for _, f := range form.FindAllStringSubmatch(page, -1) {
		values := make(url.Values)
		for _, field := range filledIn.FindAllStringSubmatch(f[0], -1) {
			values.Add(html.UnescapeString(field[1]), html.UnescapeString(field[2]+field[3]))
		}
		complete := !strings.Contains(f[0], `required><option value="">`) // Such a menu needs a choice.
		for _, field := range toFillIn.FindAllStringSubmatch(html.UnescapeString(f[0]), -1) {
			example := cmp.Or(field[1], map[string]string{"value": "0"}[field[2]])
			values.Set(field[2], example)
			complete = complete && example != ""
		}
		if complete && !strings.Contains(page, `role="alert"`) {
			add(f[1]+"?"+values.Encode(), "")
		}
	}
	return found
}

// explains reports whether the step's words name the rule, or it takes a turn or starts a game again.
func (s step) explains(file, rule string) bool {
	later, _ := engine.Rules(s.rule)
	byTurn := strings.HasPrefix(s.from, "/position") || strings.HasPrefix(s.from, "/query/compare")
	for _, r := range later {
		if byTurn && r.Name == rule {
			return true
		}
	}
	// A link or a form that leaves a position goes back to the rule that was chosen. So does one from a rule that the
	// file has for positions alone.
	leaves := strings.HasPrefix(s.from, "/position") && !strings.HasPrefix(s.address, "/position/")
	if leaves && (strings.Contains(s.from, "chosen="+rule) || strings.Contains(s.from, "start_rule="+rule)) {
		return true
	}
	if s.rule == engine.Plain && slices.Contains([]string{"nimpass.db", "Questions", "SQL"}, s.words) {
		return file == "sheets" || file == "two reaches"
	}
	return strings.Contains(s.words, rule) || strings.HasSuffix(s.words, " again") && strings.Contains(s.from, "start_rule="+rule)
}

// kindOfPage is what is left of an address without its values. The format of a download stays.
func kindOfPage(address string) string {
	return values.ReplaceAllString(address, "$1$2")
}

// The crawl follows the links, downloads and forms of each kind of file. None may lead to a refusal, or to another game
// or rule than its page's unless it says so. A game can be played in countless ways, so of the links that differ only
// in their values, the crawl takes a few that are picked at random.
func TestEverythingThatAPageOffersWorks(t *testing.T) {
	onEachKindOfFile(t, func(t *testing.T, name, path string) {
		r, s := rand.New(rand.NewPCG(39, 40)), newSite(t, path, web.DefaultLimits())
		var waiting []step
		taken, seen := make(map[string]int), make(map[step]bool)
		visit := func(from, page string) {
			found := steps(from, page)
			r.Shuffle(len(found), func(i, j int) { found[i], found[j] = found[j], found[i] })
			for _, next := range found {
				kind, key := kindOfPage(next.address), step{address: next.address, game: next.game, rule: next.rule}
				if !seen[key] && taken[kind] < kit.Rounds(5) {
					waiting, seen[key] = append(waiting, next), true
					taken[kind]++
				}
			}
		}
		visit("/", s.expect("/", http.StatusOK, ""))
		for _, asked := range []string{"/position/1+1", "/position/0,1,0", "/query/heaps?value=1", "/query/compare?a=3&b=1,2"} {
			_, page, _ := s.try(t.Context(), asked) // The links of a refusal count too.
			clear(taken)
			visit(asked, page)
		}
		for ; len(waiting) > 0; waiting = waiting[1:] {
			next := waiting[0]
			status, page, err := s.try(t.Context(), next.address)
			kit.Must(t, err)
			if _, why, _ := strings.Cut(page, `role="alert"`); status != http.StatusOK {
				t.Errorf("%s leads to %s, which is refused: %.300s", next.from, next.address, why)
			}
			if now := subjectOf.FindStringSubmatch(page); now != nil {
				game, rule := html.UnescapeString(now[1]), now[2]
				if game != next.game && !strings.Contains(next.words, game) || rule != next.rule && !next.explains(name, rule) {
					t.Errorf("%+v leads to %s under %s", next, game, rule)
				}
			}
			visit(next.address, page)
		}
	})
}

func TestEachQueryThatNeedsSomethingHasItsForm(t *testing.T) {
	onEachKindOfFile(t, func(t *testing.T, _, path string) {
		s := newSite(t, path, web.DefaultLimits())
		for _, q := range queries.Answered(kit.OpenFile(t, path).About) {
			if ask.Arguments(q) != "" {
				s.expect("/query/"+q.Name, http.StatusOK, `name="`+q.Params[0].Name+`"`)
			}
		}
	})
}

var (
	turnButton    = regexp.MustCompile(`<li><button form="leave" name="turn" value="(\d+)"`)
	counterButton = regexp.MustCompile(`<button (?:class="token" id="pass" )?form="leave" name="turn" value="(\d+)" formnovalidate(?: aria|>\d pass|>no)`)
	turnForm      = regexp.MustCompile(`(?s)<form action="([^"]*)" id="leave">.*?</form>`)
	hiddenField   = regexp.MustCompile(`type="hidden" name="([^"]*)" value="([^"]*)"`)
)

// buttonIn returns the address to which the page's button for the named turn leads.
func buttonIn(page, turn string) string {
	return pressing(page, regexp.MustCompile(`value="(\d+)" formnovalidate>` + regexp.QuoteMeta(turn) + `</button>`).FindStringSubmatch(page)[1])
}

// pressing returns the address to which the page's button for a turn leads.
func pressing(page, turn string) string {
	form, values := turnForm.FindStringSubmatch(page), url.Values{"turn": {turn}, "leave": {""}}
	for _, field := range hiddenField.FindAllStringSubmatch(form[0], -1) {
		values.Set(field[1], html.UnescapeString(field[2]))
	}
	return html.UnescapeString(form[1]) + "?" + values.Encode()
}

// playOut takes random turns among those buttons until the game ends, and returns its last page.
func (s site) playOut(r *rand.Rand, start string, buttons *regexp.Regexp) string {
	s.t.Helper()
	page := s.expect(start, http.StatusOK, "")
	for !strings.Contains(page, `id="result"`) && !s.t.Failed() {
		turns := buttons.FindAllStringSubmatch(page, -1)
		if turns == nil {
			s.t.Fatalf("the game from %s has no turn and no end:\n%s", start, page[strings.Index(page, "<main"):])
		}
		page = s.expect(pressing(page, turns[r.IntN(len(turns))][1]), http.StatusOK, "The game so far")
	}
	return page
}

func TestGamesEndInEveryKindOfFile(t *testing.T) {
	r := rand.New(rand.NewPCG(43, 44))
	for _, game := range [][2]string{
		{"default", "3+4+5?"}, {"several rules", "2+5?rule=per_player"}, {"several rules", "7?rule=no_repeat_2"}, {"no values", "4+5?"},
		{"two reaches", "9+10?game=0.22&rule=nonempty"}, {"two reaches", "4+9?game=kayles"}, {"sheets", "3+20+31?"}, {"script", "8+9?"},
		{"states", "5,4?"},
	} {
		s, buttons := newSite(t, kindsOfFile[game[0]](t), web.DefaultLimits()), counterButton
		if game[0] == "states" { // A state has no counters to click.
			buttons = turnButton
		}
		for range kit.Rounds(5) {
			if page := s.playOut(r, "/position/"+game[1]+"&play=you", buttons); !strings.Contains(page, "Play again") {
				t.Errorf("%s ends with no way to play again", game)
			}
		}
	}
}

// From a win, the file must win whatever is played against it; in an atlas too.
func TestTheFileWinsFromAWin(t *testing.T) {
	r := rand.New(rand.NewPCG(41, 42))
	for range kit.Rounds(25) {
		o := kit.RandomOracle(t, r)
		path, rule, start := kit.Build(t, o.Problem), o.Problem.Rules[0], o.Positions[r.IntN(len(o.Positions))]
		if r.IntN(3) == 0 && o.Problem.Game.Splits() && kit.Counters(start) < 4 {
			path, rule = atlasOf(t, 3, bothRules[:1], o.Problem.Game.String()), "restrictive"
		}
		first := map[string]string{"win": "file", "loss": "you"}[o.Outcome(start, rule)]
		page := newSite(t, path, web.DefaultLimits()).playOut(r, "/position/"+start+"?rule="+rule+"&play="+first, turnButton)
		if !strings.Contains(page, "The file wins") {
			t.Errorf("%s under %s: the file lost from %s", o.Problem.Game, rule, start)
		}
	}
}
