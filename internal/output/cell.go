package output

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type cellType int

const (
	null cellType = iota
	number
	text
)

// A Cell is one SQL value, already formatted as text. The zero Cell is NULL.
type Cell struct {
	kind cellType
	Text string // empty for NULL
}

// Text returns a cell that holds the text s.
func Text(s string) Cell { return Cell{text, s} }

// Number returns a cell that holds the integer n.
func Number(n int) Cell { return Cell{number, strconv.Itoa(n)} }

// IsNumber reports whether the cell is an integer or a real.
func (c Cell) IsNumber() bool { return c.kind == number }

// Scan implements sql.Scanner.
func (c *Cell) Scan(value any) error {
	switch v := value.(type) {
	case nil:
		*c = Cell{}
	case int64:
		*c = Cell{number, strconv.FormatInt(v, 10)}
	case float64:
		*c = Cell{number, formatReal(v)}
	case string:
		*c = Cell{text, v}
	case []byte:
		*c = Cell{text, fmt.Sprintf("x'%x'", v)}
	default:
		return fmt.Errorf("cannot print a %T", value)
	}
	return nil
}

// formatReal returns the shortest text that parses back to v. The text always has a decimal point or an exponent, so
// that it is not mistaken for an integer: 2 is "2.0".
func formatReal(v float64) string {
	switch size := math.Abs(v); {
	case math.IsInf(v, 0):
		return strconv.Itoa(int(math.Copysign(9, v))) + "e999" // as SQLite does; JSON has no infinity
	case size >= 1e16 || size != 0 && size < 1e-6:
		return strconv.FormatFloat(v, 'e', -1, 64)
	case v == math.Trunc(v):
		return strconv.FormatFloat(v, 'f', 1, 64)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// isTerminalControl reports whether a terminal would act on r instead of displaying it: r is a control character, or a
// character that changes the direction of text.
func isTerminalControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}

// EscapeControls returns s in a form that is safe to print on a terminal. Control characters, characters that change
// the direction of text, and invalid UTF-8 are replaced by Go escape sequences such as \n and \x1b.
func EscapeControls(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, isTerminalControl) {
		return s
	}
	var safe strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if isTerminalControl(r) || r == utf8.RuneError && size == 1 {
			safe.WriteString(strings.Trim(strconv.QuoteToASCII(s[:size]), `"`))
		} else {
			safe.WriteString(s[:size])
		}
		s = s[size:]
	}
	return safe.String()
}

// EscapeLines is like [EscapeControls], but keeps line breaks.
func EscapeLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = EscapeControls(line)
	}
	return strings.Join(lines, "\n")
}
