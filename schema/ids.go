package schema

import (
	"slices"
	"strings"
)

// IsIDColumn reports whether a name marks a column of position ids, in nimpass's tables and in a user's. The column id
// of positions is not among these, because any table may have an id of its own.
func IsIDColumn(name string) bool {
	names := []string{"position_id", "from_id", "to_id", "smallest_id", "smallest_nonempty_id", "largest_id"}
	return slices.Contains(names, strings.ToLower(name))
}

// HaveSameIDs reports whether an id certainly means the same position in two files. That is so for files of the same
// game and bounds, and for files that are not datasets, which have no ids.
func HaveSameIDs(one, other Description) bool {
	a, isDataset := one.(Meta)
	b, isDatasetToo := other.(Meta)
	a.Rules, b.Rules = nil, nil
	return !isDataset || !isDatasetToo || a.Command() == b.Command()
}
