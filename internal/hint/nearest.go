package hint

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns " (did you mean NAME?)", or nothing if no name is near.
func Nearest(typed string, names []string) string {
	typed = strings.ToLower(typed)
	if len(typed) > 100 {
		return ""
	}
	// Two edits cover swapped letters. A long name may have more, a short one fewer.
	best, nearest := min(max(2, len(typed)/3), len(strings.TrimLeft(typed, "-.")))+1, ""
	for _, name := range names {
		lower := strings.ToLower(name)
		distance := levenshtein.ComputeDistance(typed, lower)
		if len(typed) >= 3 && strings.HasPrefix(lower, typed) {
			distance = min(distance, 2)
		}
		if distance < best && distance < len(name) {
			best, nearest = distance, name
		}
	}
	if nearest == "" {
		return ""
	}
	return " (did you mean " + nearest + "?)"
}
