package web_test

import (
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"nimpass/engine"
	kit "nimpass/internal/testkit"
	"nimpass/schema"
)

func TestPlayIsOfferedOnlyWhereAGameCanStart(t *testing.T) {
	const play = "Play against the file"
	partial := siteOfFile(t, kit.Build(t, kit.Capped(kit.Problem(t, "nim", "restrictive", 3, 7, 0), 0)))
	for _, address := range []string{"/", "/position/1+2?play=you", "/position?heaps=x&play=you"} {
		partial.shows(address, "not "+play)
	}
	atlas := func(classes int, games ...engine.Game) site {
		spec := schema.DefaultAtlas()
		spec.Budget.MaxClasses, spec.Budget.MaxHeap = classes, 200
		for _, game := range games {
			spec.Games, spec.Defined = append(spec.Games, game.String()), append(spec.Defined, game)
		}
		return siteOfFile(t, kit.Atlas(t, spec))
	}
	mine, kayles := kit.Script(t, "def leaves(heap): return [heap - 1]"), kit.Problem(t, "kayles", "plain", 0, 0, 1).Game
	atlas(100, mine).shows("/", "not "+play)
	atlas(0, kayles).shows("/", "not "+play)
	atlas(0, kayles).shows("/position/7?play=you", "not "+play)
	_, box, _ := strings.Cut(atlas(100, mine, kayles).shows("/", play), `id="start"`)
	box, _, _ = strings.Cut(box, "</form>")
	if !strings.Contains(box, "choose one</option><option>kayles") || strings.Contains(box, "script:") {
		t.Errorf("the form that starts a game is %s", box)
	}
}

func TestALongGameHasASmallPage(t *testing.T) {
	s, r := siteOfFile(t, kit.Atlas(t, schema.DefaultAtlas("kayles"))), rand.New(rand.NewPCG(5, 6))
	page := s.expect("/position/1000+2000+3000?play=you", http.StatusOK, "")
	for range max(12, kit.Rounds(50)) {
		turns := turnButton.FindAllStringSubmatch(page, -1)
		page = s.expect(pressing(page, turns[r.IntN(len(turns))][1]), http.StatusOK, "The game so far")
	}
	inOrder(t, page, "You moved from 1000+2000+3000 to ", "The file replaced ")
	if address := pressing(page, "1"); len(address) > 1000+25*strings.Count(page, "<li>You ")*2 {
		t.Errorf("the address has %d bytes", len(address))
	}
	if strings.Count(page, "1000%2B2000%2B3000") > 5 || len(page) > 400_000 {
		t.Errorf("the page has %d bytes, and names the start %d times", len(page), strings.Count(page, "1000%2B2000%2B3000"))
	}
	s.expect("/position/3?play=you&turn=99", http.StatusBadRequest, "has no turn number")
}
