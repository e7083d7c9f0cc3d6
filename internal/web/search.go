package web

import (
	"slices"
	"strings"

	"nimpass/internal/script"
	"nimpass/schema"
)

// This file finds the games of an atlas that match the text of a search.

// A gameSearch is the text of a search, and the games that it names exactly.
type gameSearch struct {
	text  string
	named []string // the games that the text could name (see candidateGames), or whose constants it gives
}

func newGameSearch(typed string, scripts []schema.Script) gameSearch {
	text := strings.ToLower(strings.TrimSpace(typed))
	if text == "" {
		return gameSearch{}
	}
	return gameSearch{text, slices.Concat(candidateGames(text), gamesWithConstants(typed, scripts))}
}

// The ranks of a game in a search, from the best.
const (
	namedExactly = iota
	containsText // the text occurs in the game's name or its octal code
	notFoundAtAll
)

func (s gameSearch) rank(game string) int {
	switch {
	case slices.Contains(s.named, game):
		return namedExactly
	case strings.Contains(game+" "+codeOf(game), s.text):
		return containsText
	}
	return notFoundAtAll
}

// gamesWithConstants returns the games that match settings such as Q=9,P=4 or N=3..5. The settings may follow the path
// of a script, as they do in a command.
func gamesWithConstants(typed string, scripts []schema.Script) (games []string) {
	settings, family := strings.TrimSpace(typed), ""
	if path, after, isPath := script.SplitPath(typed); isPath {
		settings = after
		family, _ = script.Name(path) // A path with no settings always has a name.
	}
	spans, _ := script.ParseSpans(settings) // Any other text is a search by name.
	if spans == nil {
		return nil
	}
	for _, s := range scripts {
		constants := s.Constants()
		inFamily := family == "" || strings.HasPrefix(s.Game+"_", family+"_")
		if inFamily && !slices.ContainsFunc(spans, func(span script.Span) bool { return !allows(span, constants) }) {
			games = append(games, s.Game)
		}
	}
	return games
}

// allows reports whether one of the constants has the span's name and one of its values. Letter case matters only if a
// constant has exactly that name.
func allows(span script.Span, constants []script.Constant) bool {
	i := slices.IndexFunc(constants, func(c script.Constant) bool { return c.Name == span.Name })
	if i < 0 {
		i = slices.IndexFunc(constants, func(c script.Constant) bool { return strings.EqualFold(c.Name, span.Name) })
	}
	return i >= 0 && span.Has(constants[i].Value)
}
