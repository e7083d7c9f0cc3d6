package script

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"nimpass/internal/hint"
	"nimpass/internal/words"
)

// This file parses a script's path together with values for the script's constants. For example, ryuo.star:P=4 names
// one game of a family, and sub.star:N=3..12 names ten games.

// A member is one game of a family: the file of a script, and the values that some of its constants are to have.
type member struct {
	path     string
	settings []setting
}

type setting struct {
	name  string
	value int
}

// FamilyLimit is the largest number of scripts that one file can carry. It therefore also limits the number of games
// that ranges may expand to.
const FamilyLimit = 1000

var pathAndSettings = regexp.MustCompile(`(?is)^(.*\.star)\s*:(.*)$`)

// SplitPath splits a typed game such as mine.star:P=4 into the script's path and the settings after the colon. It
// reports false if the text is not the path of a script.
func SplitPath(typed string) (path, settings string, isPath bool) {
	typed = strings.TrimSpace(typed)
	if strings.EqualFold(filepath.Ext(typed), ending) {
		return typed, "", true
	}
	match := pathAndSettings.FindStringSubmatch(typed)
	if match == nil {
		return "", "", false
	}
	return match[1], strings.TrimSpace(match[2]), true
}

// IsPath reports whether what was typed for a game is the file of a script, with or without settings.
func IsPath(typed string) bool {
	_, _, isPath := SplitPath(typed)
	return isPath
}

// parseMember reads the path of a script, and its settings if it has any. It refuses a range or a list.
func parseMember(typed string) (member, error) {
	path, settings, _ := SplitPath(typed)
	spans, err := ParseSpans(settings)
	m := member{path: path}
	for _, s := range spans {
		first := s.Ranges[0].First
		if s.IsFamily {
			const text = "%s=%s is a family of games, but a single game is needed here"
			return member{}, hint.With(fmt.Errorf(text, s.Name, s.typed),
				hint.Advice("one value, as in %s:%s=%d", path, s.Name, first))
		}
		m.settings = append(m.settings, setting{s.Name, first})
	}
	return m, err
}

// formatSettings returns the settings in the form in which they are typed, such as P=4,Q=9.
func (m member) formatSettings() string {
	var texts []string
	for _, s := range m.settings {
		texts = append(texts, fmt.Sprint(s.name, "=", s.value))
	}
	return strings.Join(texts, ",")
}

// Expand returns the games that a typed game stands for, each as it would be typed alone. Ranges and lists give every
// combination of their values, and the last constant varies fastest. A game with neither stands for itself.
func Expand(typed string) ([]string, error) {
	path, settings, _ := SplitPath(typed)
	spans, err := ParseSpans(settings)
	if err != nil || spans == nil {
		return []string{typed}, err
	}
	count := 1.0
	for _, s := range spans {
		count *= s.count()
	}
	if count > FamilyLimit {
		return nil, fmt.Errorf("%s stands for %s games, and the limit for one family is %s",
			typed, words.Number(count), words.Number(FamilyLimit))
	}
	games := []string{path + ":"}
	for _, s := range spans {
		values := s.values()
		for i, value := range values {
			if slices.Contains(values[:i], value) {
				return nil, fmt.Errorf("%s=%s has the value %d twice", s.Name, s.typed, value)
			}
		}
		var longer []string
		for _, game := range games {
			for _, value := range values {
				longer = append(longer, fmt.Sprint(game, s.Name, "=", value, ","))
			}
		}
		games = longer
	}
	for i, game := range games {
		games[i] = strings.TrimSuffix(game, ",")
	}
	return games, nil
}

// name returns the stored name of the game, such as script:ryuo_p4_q9. The stem, which is the file's name without
// .star, is shortened if necessary to leave room for the settings.
func (m member) name() (string, error) {
	suffix := ""
	for _, s := range m.settings {
		suffix += fmt.Sprint("_", strings.ToLower(s.name), s.value)
	}
	room := longestName - utf8.RuneCountInString(suffix)
	if room < len(noStem) {
		return "", fmt.Errorf("the constants %s would make the name of the game longer than %d letters",
			m.formatSettings(), longestName)
	}
	return ownName(strings.TrimSuffix(strings.ToLower(filepath.Base(m.path)), ending), room) + suffix, nil
}

// NameWith is like [Name] for the path of a script whose text is known. It uses the text to put the constants in the
// script's own order, so that mine.star:Q=9,P=4 and mine.star:P=4,Q=9 get the same name.
func NameWith(typed, source string) (string, error) {
	m, err := parseMember(typed)
	if err == nil {
		m, _, err = m.apply(source)
	}
	if err != nil {
		return "", err
	}
	return m.name()
}
