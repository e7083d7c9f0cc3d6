package web_test

import (
	"testing"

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
