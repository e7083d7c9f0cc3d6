package hint

import (
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest returns " (did you mean NAME?)" for the name that is closest to what was typed, by edit distance. It returns
// "" if no name is close enough.
func Nearest(typed string, names []string) string {
	typed = strings.ToLower(typed)
	length := utf8.RuneCountInString(typed)
	if length > 100 {
		return ""
	}
	// Allow two edits, which is enough for a pair of swapped letters. Allow more in a long word, one for every three
	// letters, but never more edits than the word has letters.
	best, nearest := min(max(2, length/3), utf8.RuneCountInString(strings.TrimLeft(typed, "-.")))+1, ""
	for _, name := range names {
		lower := strings.ToLower(name)
		distance := levenshtein.ComputeDistance(typed, lower)
		if length >= 3 && strings.HasPrefix(lower, typed) {
			distance = min(distance, 2)
		}
		if distance < best && distance < utf8.RuneCountInString(name) {
			best, nearest = distance, name
		}
	}
	if nearest == "" {
		return ""
	}
	return " (did you mean " + nearest + "?)"
}
