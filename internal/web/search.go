package web

import (
	"slices"
	"strings"

	"nimpass/internal/script"
	"nimpass/schema"
)

// This file finds the games of an atlas that match the text of a search.

// gameMatcher returns a function that reports whether a game matches the text of a search. A game matches if the text
// could name it (see candidateGames), if the text occurs in its name or its octal code, or if the text gives values
// that the constants of its script have.
func gameMatcher(typed string, scripts []schema.Script) func(game string) bool {
	text := strings.ToLower(strings.TrimSpace(typed))
	named := slices.Concat(candidateGames(text), gamesWithConstants(typed, scripts))
	return func(game string) bool {
		return slices.Contains(named, game) || strings.Contains(game+" "+codeOf(game), text)
	}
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
