package shell

import (
	"regexp"
	"strings"
	"unicode"
)

// A Statement is one statement of a script. The driver runs several at once,
// but then gives only one result, so they are parted here.
type Statement struct {
	SQL   string   // with the comments before it
	Line  int      // where its first word stands, from 1
	words []string // its tokens, less comments, spaces and the closing semicolon
}

// token matches SQLite's tokens as far as they matter here. An unclosed comment
// or quotation runs to the end.
var token = regexp.MustCompile(`(?s)^(?:--[^\n]*|/\*.*?(?:\*/|$)` +
	`|'(?:[^']|'')*'?|"(?:[^"]|"")*"?|` + "`(?:[^`]|``)*`?" + `|\[[^\]]*\]?` +
	`|[:@$?]?(?:[\w$]|[^\x00-\x7f\pZ\p{Cf}])+|.)`)

// Split parts a script into statements. It reports whether the script is
// complete: nothing is open after the last semicolon.
func Split(script string) (statements []Statement, complete bool) {
	var current Statement
	var sql strings.Builder
	flush := func() {
		if current.SQL = sql.String(); len(current.words) > 0 {
			statements = append(statements, current)
		}
		current = Statement{}
		sql.Reset()
	}
	complete = true
	for line := 1; script != ""; {
		word := token.FindString(script)
		script = script[len(word):]
		switch first := []rune(word)[0]; {
		case strings.HasPrefix(word, "--"):
		case strings.HasPrefix(word, "/*"):
			complete = len(word) >= 4 && strings.HasSuffix(word, "*/")
		case unicode.IsSpace(first) || unicode.Is(unicode.Cf, first):
			if first > unicode.MaxASCII {
				word = " " // SQLite would take a no-break space for a letter
			}
		case word == ";" && !current.inTrigger():
			flush()
			continue
		default:
			if current.words = append(current.words, word); len(current.words) == 1 {
				current.Line = line
			}
		}
		sql.WriteString(word)
		line += strings.Count(word, "\n")
	}
	complete = complete && len(current.words) == 0
	flush()
	return statements, complete
}

// is reports whether the word at i is the keyword.
func (s Statement) is(i int, keyword string) bool {
	return i >= 0 && i < len(s.words) && strings.EqualFold(s.words[i], keyword)
}

// inTrigger reports whether a semicolon here belongs to the body of a trigger.
func (s Statement) inTrigger() bool {
	last := len(s.words) - 1
	trigger := s.is(0, "create") && (s.is(1, "trigger") || s.is(2, "trigger"))
	return trigger && (!s.is(last, "end") || !s.is(last-1, ";"))
}

// OneLine returns the statement without its comments and line breaks, for history.
func (s Statement) OneLine() string {
	var line strings.Builder
	for rest := s.SQL; rest != ""; {
		word := token.FindString(rest)
		rest = rest[len(word):]
		if strings.HasPrefix(word, "--") || strings.HasPrefix(word, "/*") || word == "\n" || word == "\t" {
			word = " "
		}
		if word != " " || !strings.HasSuffix(line.String(), " ") {
			line.WriteString(word)
		}
	}
	return strings.TrimSpace(line.String()) + ";"
}

// unquote returns the text of a quoted word, or the word itself.
func unquote(word string) string {
	if len(word) < 2 || !strings.Contains("'\"`[", word[:1]) {
		return word
	}
	return strings.ReplaceAll(word[1:len(word)-1], word[:1]+word[:1], word[:1])
}
