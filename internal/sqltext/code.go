package sqltext

import (
	"regexp"
	"slices"
	"strings"
)

// Code returns SQL without its comments and layout: its tokens, with one space after each. Two texts with the same code
// mean the same to SQLite.
func Code(sql string) string {
	var code strings.Builder
	previous := ""
	for word := range tokens(sql) {
		if slices.Contains(longOperators, previous+word) {
			code.WriteString("joined-to ") // Each sign is a token of its own here, but < > is not <>.
		}
		previous = word
		// SQLite ends the whole text at a zero byte, so a comment that has one is no mere comment.
		if isComment(word) && !strings.Contains(word, "\x00") || strings.Contains(" \t\r\n\f", word) {
			continue
		}
		code.WriteString(word + " ")
	}
	return code.String()
}

var longOperators = strings.Fields("<> <= >= != == || << >> ->")

func isComment(word string) bool {
	return strings.HasPrefix(word, "--") || strings.HasPrefix(word, "/*")
}

// QuoteName returns any text as a name for use in SQL.
func QuoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// QuoteText returns any text as a string literal of SQL.
func QuoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

var driverWrapper = regexp.MustCompile(`(?s)^(?:SQL logic error|constraint failed): (.*) \(\d+\)$`)

// Message returns the text of an error from SQLite, without the words that the driver puts around it.
func Message(err error) string { return driverWrapper.ReplaceAllString(err.Error(), "$1") }
