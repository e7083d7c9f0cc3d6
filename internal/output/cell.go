package output

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

type cellType int

const (
	null cellType = iota
	number
	text
)

// A Cell is one SQL value, already spelt out. The zero Cell is NULL.
type Cell struct {
	holds cellType
	Text  string // blank for NULL
}

// Text returns a cell of text.
func Text(s string) Cell { return Cell{text, s} }

// Number returns a cell of a whole number.
func Number(n int) Cell { return Cell{number, strconv.Itoa(n)} }

// IsNumber reports whether the cell is an integer or a real.
func (c Cell) IsNumber() bool { return c.holds == number }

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
	case time.Time: // the driver parses columns declared as dates
		moment := strings.TrimSuffix(v.Format("2006-01-02 15:04:05.999999999Z07:00"), "Z")
		*c = Cell{text, strings.TrimSuffix(moment, " 00:00:00")}
	default:
		return fmt.Errorf("cannot print a %T", value)
	}
	return nil
}

// formatReal gives the shortest text that reads back the same, and as a real.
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

// acts reports whether a terminal would act on r instead of showing it.
func acts(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}

// Safe spells out, as Go does, what a terminal would act on and what is not UTF-8.
func Safe(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, acts) {
		return s
	}
	var safe strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if acts(r) || r == utf8.RuneError && size == 1 {
			safe.WriteString(strings.Trim(strconv.QuoteToASCII(s[:size]), `"`))
		} else {
			safe.WriteString(s[:size])
		}
		s = s[size:]
	}
	return safe.String()
}

// SafeLines is Safe for text that is meant to have several lines.
func SafeLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Safe(line)
	}
	return strings.Join(lines, "\n")
}
