package sqltext

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"nimpass/internal/hint"
	"nimpass/internal/input"
)

// typographic reports whether r is a dash or quotation mark of the kind that a word processor inserts. SQLite treats
// such a character as a letter. So "x −1", with a typographic minus, silently selects x under the alias −1.
func typographic(r rune) bool {
	return r > unicode.MaxASCII &&
		(unicode.In(r, unicode.Dash, unicode.Quotation_Mark) || strings.ContainsRune("′″´ʼ", r))
}

// Check returns an error if the statement has a typographic dash, quotation mark or operator outside its strings,
// quoted names and comments.
func (s Statement) Check() error {
	for _, word := range s.words {
		signs := typographic
		if closing := strings.Index("'\"`[", word[:1]); closing >= 0 {
			if len(word) > 1 && word[len(word)-1] == "'\"`]"[closing] {
				continue
			}
			// A quotation that never ends may have been closed with a typographic quote.
			signs = func(r rune) bool { return r > unicode.MaxASCII && unicode.Is(unicode.Quotation_Mark, r) }
		}
		for i, r := range word {
			// An operator such as × does the same harm where it starts a word.
			if signs(r) || i == 0 && r > unicode.MaxASCII && unicode.Is(unicode.Sm, r) {
				return hint.With(fmt.Errorf("%s has the typographic sign %c (%[2]U), which SQL does not know", word, r),
					hint.Advice(`the plain signs of the keyboard, such as - and ' and "; `+
						`a name with other signs goes in double quotes`))
			}
		}
	}
	return nil
}

var heapsColumns = []string{"heaps", "to_heaps", "heaps_a", "heaps_b"}

// HeapsNotes returns a note wherever the statement compares a column of heaps with a position that is not in its stored
// form. For example, SQL evaluates heaps = 1+2 as heaps = 3, and heaps = '2+1' matches no row, because that board is
// stored as '1+2'. The function storedForm converts a typed position to its stored form.
func (s Statement) HeapsNotes(params Params, storedForm func(typed string) (string, error)) (notes []hint.Note) {
	for _, c := range s.Comparisons(params) {
		stored, err := storedForm(c.Constant.Text)
		switch {
		case err != nil || c.IsOrder || !slices.Contains(heapsColumns, c.Column.Name):
		case c.Constant.IsSum:
			terms, _ := input.Position(c.Constant.Text)
			notes = append(notes, hint.Notef("Note: SQL adds up %s to %d. The position is written in quotes: '%s'.",
				c.Constant.Typed, terms.Counters(), stored))
		case stored != c.Constant.Text:
			notes = append(notes, hint.Notef("Note: no position is stored as '%s'. That position is written '%s'.",
				c.Constant.Text, stored))
		}
	}
	return notes
}
