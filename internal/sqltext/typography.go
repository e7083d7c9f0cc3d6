package sqltext

import (
	"fmt"
	"strings"
	"unicode"

	"nimpass/internal/hint"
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
