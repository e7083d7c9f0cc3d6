package web_test

import (
	"html"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"nimpass/engine"
	kit "nimpass/internal/testkit"
	"nimpass/internal/web"
)

func siteOf(t *testing.T, p engine.Problem) site {
	return newSite(t, kit.Build(t, p), web.DefaultLimits())
}

// linkIn returns the address of the first link that has that text, or "".
func linkIn(page, text string) string {
	for _, s := range address.FindAllStringSubmatch(page, -1) {
		if html.UnescapeString(s[2]) == text {
			return html.UnescapeString(s[1])
		}
	}
	return ""
}

// inOrder checks that the page contains the texts in the given order.
func inOrder(t *testing.T, page string, texts ...string) {
	t.Helper()
	rest := html.UnescapeString(page)
	for _, text := range texts {
		_, after, found := strings.Cut(rest, text)
		if !found {
			t.Errorf("the page lacks %q in its place among %q", text, texts)
		}
		rest = after
	}
}

func lacks(t *testing.T, page string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if _, main, _ := strings.Cut(html.UnescapeString(page), "<main"); strings.Contains(main, text) {
			t.Errorf("the page has %q:\n%.1500s", text, main)
		}
	}
}

func TestTheFirstPageLeadsWithItsFinding(t *testing.T) {
	page := siteOf(t, kit.Problem(t, "nim", "permissive,restrictive", 3, 7, 0)).expect("/", http.StatusOK, "")
	inOrder(t, page, "Under permissive, the nim-sum decides", "Under restrictive, the nim-sum does not", `id="worth"`, `id="backward"`, `id="start"`,
		"Under permissive: Yes", "Under restrictive: No", "1+2")
	s := siteOf(t, kit.Problem(t, "nim", "permissive", 3, 7, 0))
	lacks(t, s.expect("/", http.StatusOK, "Under permissive: Yes"), "different values")
	lacks(t, s.expect("/query/heaps", http.StatusOK, "<option selected>permissive"), ">default<")
}

func TestARuleWithNoValuesGivesItsLosses(t *testing.T) {
	s := siteOf(t, kit.Problem(t, "nim", "per_player", 3, 4, 0))
	s.expect("/query/heaps?value=0&rule=per_player", http.StatusOK, "1+2+3")
}

func TestAnAtlasKeepsItsGameAndRule(t *testing.T) {
	s := newSite(t, atlasOf(t, 200, bothRules, "nim", "kayles", "0.22", "0.74"), web.DefaultLimits())
	start := s.expect("/position/9+10?game=0.22&rule=nonempty&play=you", http.StatusOK, "")
	inOrder(t, s.expect(buttonIn(start, "pass"), http.StatusOK, ""), "You passed.", "The file moved from 9+10")
	lacks(t, s.expect("/position/900+1000+7?game=nim&rule=nonempty", http.StatusBadRequest, "nonempty"), "under restrictive")

	told := s.expect(sql("SELECT 'kayles' AS game, 'nonempty' AS rule, '3' AS heaps"), http.StatusOK, "")
	s.expect(linkIn(told, "3"), http.StatusOK, `data-game="kayles" data-rule="nonempty"`)
	lacks(t, s.expect(sql("SELECT '3' AS heaps, '1+2'"), http.StatusOK, "1+2"), "/position/")

	game := s.expect("/game/0.77?rule=nonempty", http.StatusOK, "")
	inOrder(t, game, "kayles", "12 from heap 71", "/picture/sequence", "Single heaps")
	questions := s.expect(linkIn(game, "Questions"), http.StatusOK, "")
	s.expect(linkIn(questions, "sequence"), http.StatusOK, "kayles under nonempty")

	found := s.expect("/?find=Kay", http.StatusOK, "/game/kayles")
	lacks(t, found, "/game/0.22")
}

func TestAPartialFileShowsNoPartAsTheWhole(t *testing.T) {
	s := siteOf(t, kit.Capped(kit.Problem(t, "nim", "restrictive", 3, 15, 0), 0))
	if page := s.expect("/sql", http.StatusOK, "Not offered"); linkIn(page, "Where the rule changes who wins") != "" {
		t.Error("the example would list half of the changes")
	}
	inOrder(t, s.expect("/query/value?heaps=1,2", http.StatusOK, ""), `class="note"`, "partial", "<table")
	inOrder(t, s.expect(sql("SELECT * FROM positions"), http.StatusOK, ""), `class="note"`, "partial", "<table")
	inOrder(t, s.expect("/query", http.StatusOK, ""), ">losses</a>", "questions are missing", "witnesses")
}

func TestNoParameterIsDroppedInSilence(t *testing.T) {
	s := defaultSite(t)
	s.expect("/query/heaps?value=4&contains=3;5&format=csv", http.StatusOK, "nim_sum\n3+3+5,3,11,5\n")
	s.expect("/sql?q=SELECT+6*7000;", http.StatusOK, "42000")
	s.expect("/sql?q=SELECT+7+%+2", http.StatusBadRequest, "%25")
	s.expect("/query/heaps?value=4&nim-sum=3", http.StatusOK, `name="nim_sum" value="3"`)
	linked := s.expect(sql("SELECT * FROM moves")+"&page=2", http.StatusForbidden, "", "Sec-Fetch-Site", "cross-site")
	lacks(t, linked, `name="page"`) // The form is for SQL that may have been edited.
	s.expect(linkIn(linked, "Run it exactly as the link asks"), http.StatusOK, "Rows 201 to 400")
	for _, page := range []string{"/?", "/query?", "/position/3?", "/sql?q=SELECT+1&", "/picture/groups?"} {
		s.expect(page+"rul=plain", http.StatusBadRequest, `no parameter "rul"`)
	}
}

func TestADownloadIsWholeOrAPage(t *testing.T) {
	s := defaultSite(t)
	s.expectRefusedDownload(sql("SELECT id, iif(id < 100, 1, NULL) FROM positions ORDER BY id")+"&format=bfile", "NULL")
	response, err := s.Client().Get(s.URL + "/query/heaps?value=4&rule=plain&format=csv")
	kit.Must(t, err)
	kit.Must(t, response.Body.Close())
	kit.Equal(t, "the name", response.Header["Content-Disposition"], []string{"attachment; filename=heaps-nim-plain-4.csv"})
}

func TestAMissingFileIsNamed(t *testing.T) {
	path := kit.Build(t, kit.Default(t))
	s := newSite(t, path, web.DefaultLimits())
	kit.Must(t, os.Remove(path))
	for _, page := range []string{"/", "/position/3", "/query", "/query/heaps?value=1", "/sql", "/picture/groups"} {
		s.expect(page, http.StatusNotFound, "does not exist")
	}
}

func TestPlayOnTheBoard(t *testing.T) {
	s := defaultSite(t)
	// In 2+3+4, clicking the second counter from the top of the heap of 4 takes two counters.
	start := s.expect("/position/2+3+4?play=you", http.StatusOK, "Take 2 from the heap of 4")
	take := regexp.MustCompile(`value="(\d+)" formnovalidate aria-label="Take 2 from the heap of 4"`).FindStringSubmatch(start)[1]
	page := s.expect(pressing(start, take), http.StatusOK, "You moved from 2+3+4 to 2+2+3.")
	values := s.expect(linkIn(page, "Show the values"), http.StatusOK, "for the opponent")
	lacks(t, s.expect(linkIn(values, "Play against the file"), http.StatusOK, "You moved from 2+3+4 to 2+2+3."), "let the file move first")
	s.expect("/position/0", http.StatusOK, "not legal when no move is left")
	s.expect("/position/3?rule=plain", http.StatusOK, "none is left")

	s = siteOf(t, kit.Problem(t, "nim", "restrictive,per_player,no_repeat", 1, 300, 0))
	s.expect("/position/300?play=you", http.StatusOK, `id="pass"`)
	inOrder(t, s.expect("/position/300", http.StatusOK, ""), "Its options", "<td>pass</td>", "loss ✓")
	s.expect("/position/3?play=you&rule=per_player", http.StatusOK, "one each")
}

func TestSheetsAndScriptsHaveTheirPages(t *testing.T) {
	s := newSite(t, kindsOfFile["sheets"](t), web.DefaultLimits())
	sheet := s.expect(linkIn(s.expect("/", http.StatusOK, "proved formula"), "3"), http.StatusOK, "The sheet of 3")
	s.expect(linkIn(sheet, "play one of its boards"), http.StatusOK, "Your turn")
	page := newSite(t, kindsOfFile["script"](t), web.DefaultLimits()).expect("/", http.StatusOK, "Take <b>one</b> or three.")
	inOrder(t, page, "The script of", "def leaves(heap):")
	if strings.Contains(page, "<b>one") {
		t.Error("the script's text became markup")
	}
}

func TestInMiserePlayThePlayerWithNoTurnWins(t *testing.T) {
	s := siteOf(t, kit.Problem(t, "nim", "misere_restrictive", 3, 4, 0))
	home := s.expect("/", http.StatusOK, "except under a misère rule")
	lacks(t, home, "different moves")
	inOrder(t, s.expect("/position/0", http.StatusOK, ""), "Play has ended, and the player to move wins: there is no legal turn.", "1 pass", "shared")
	s.expect("/query/winning-moves?heaps=0", http.StatusOK, "the player to move has won")

	// Taking the last counter loses, and passing wins.
	start := s.expect("/position/1?play=you", http.StatusOK, "Your turn")
	inOrder(t, s.expect(buttonIn(start, "0"), http.StatusOK, ""), "The file wins", "The file has no legal turn, which wins")
	inOrder(t, s.expect(buttonIn(start, "pass"), http.StatusOK, ""), "The file moved from 1 to 0.", "You win", "You have no legal turn, which wins")
}

func TestAScriptsOwnPassIsPlayedFromTheFile(t *testing.T) {
	game := kit.Script(t, "def leaves(heap): return range(heap)\ndef may_pass(board): return board != [2]")
	s := siteOf(t, engine.Problem{Game: game, Rules: []string{"own"}, Bounds: engine.Bounds{Heaps: 2, MaxHeap: 3}})
	lacks(t, s.expect("/position/2?play=you", http.StatusOK, "not legal here"), `id="pass"`)
	empty := s.expect("/position/0?play=you", http.StatusOK, `id="pass"`)
	inOrder(t, s.expect(buttonIn(empty, "pass"), http.StatusOK, ""), "You passed.", "You win", "The file has no legal turn.")

	// Another game does not inherit the script's pass.
	s.shows("/position/3?game=kayles", "nimpass solve 3 --game kayles", "not may_pass")
	s.shows("/query/value?heaps=3&game=kayles", "nimpass solve 3 --game kayles", "not may_pass")
}
