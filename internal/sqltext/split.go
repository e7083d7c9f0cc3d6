// Package sqltext parses a user's SQL just enough to run it well. It splits a script into statements, binds their
// parameters, and finds out how a statement uses each column.
package sqltext

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Statement is one statement of a script. The driver can run several statements in one call, but then returns only
// one result, so nimpass splits a script and runs each statement separately.
type Statement struct {
	SQL     string   // the text of the statement, including the comments before it
	Dot     string   // a dot command such as .format csv, in which case SQL is empty
	Line    int      // the line number of the first word, counting from 1
	words   []string // the tokens, without comments, spaces and the closing semicolon
	offsets []int    // where each of the words starts in SQL
}

// token matches SQLite's tokens as far as they matter here. An unclosed comment
// or quotation runs to the end.
var token = regexp.MustCompile(`(?s)^(?:--[^\n]*|/\*.*?(?:\*/|$)` +
	`|'(?:[^']|'')*'?|"(?:[^"]|"")*"?|` + "`(?:[^`]|``)*`?" + `|\[[^\]]*\]?` +
	`|[:@$?]?(?:[\w$]|[^\x00-\x7f\pZ\p{Cf}])+|.)`)

func tokens(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := ""; text != ""; text = text[len(word):] {
			word = token.FindString(text)
			if !yield(word) {
				return
			}
		}
	}
}

// bareCommand matches a line that asks for help or to quit in the style of other programs, such as help, exit() or \q.
// No such line is valid SQL, so it is treated as a dot command.
var bareCommand = regexp.MustCompile(`(?i)^(?:(help|quit|exit)|\\?(\?)|\\(q))[ \t]*(?:\(\))?[ \t]*;?[ \t]*(?:\n|$)`)

// dotCommand returns the dot command at the start of the text, and the number of bytes that the command takes up there.
// The length is 0 if there is no command. As in sqlite3, a dot command ends at the end of its line.
func dotCommand(text string) (command string, length int) {
	if match := bareCommand.FindStringSubmatch(text); match != nil {
		name := strings.Replace(match[1]+match[2]+match[3], "?", "help", 1)
		return "." + name, len(strings.TrimSuffix(match[0], "\n"))
	}
	if strings.HasPrefix(text, ".") {
		line, _, _ := strings.Cut(text, "\n")
		return strings.TrimRight(line, "; \t"), len(line)
	}
	return "", 0
}

// Split splits a script into statements. It also reports whether the script is complete, which means that no statement
// or comment is left unfinished at its end.
func Split(script string) (statements []Statement, complete bool) {
	var current Statement
	var sql strings.Builder
	flush := func() {
		current.SQL = sql.String()
		if len(current.words) > 0 {
			statements = append(statements, current)
		}
		current = Statement{}
		sql.Reset()
	}
	complete = true
	for line := 1; script != ""; {
		word := token.FindString(script)
		if len(current.words) == 0 && strings.TrimSpace(word) != "" {
			if command, length := dotCommand(script); length > 0 {
				statements, script = append(statements, Statement{Dot: command, Line: line}), script[length:]
				sql.Reset()
				continue
			}
		}
		script = script[len(word):]
		switch first, _ := utf8.DecodeRuneInString(word); {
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
			current.words, current.offsets = append(current.words, word), append(current.offsets, sql.Len())
			if len(current.words) == 1 {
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

// is reports whether the word at index i is the given keyword, in any letter case.
func (s Statement) is(i int, keyword string) bool {
	return i >= 0 && i < len(s.words) && strings.EqualFold(s.words[i], keyword)
}

// IsPragma reports whether the statement is a PRAGMA.
func (s Statement) IsPragma() bool { return s.is(0, "pragma") }

// inTrigger reports whether a semicolon after the words read so far would be inside the body of a CREATE TRIGGER, and
// so would not end the statement. The body ends with "; END".
func (s Statement) inTrigger() bool {
	first, last := 0, len(s.words)-1
	for s.is(first, "explain") || s.is(first, "query") || s.is(first, "plan") {
		first++
	}
	trigger := s.is(first, "create") && (s.is(first+1, "trigger") || s.is(first+2, "trigger"))
	return trigger && (!s.is(last, "end") || !s.is(last-1, ";"))
}

// OneLine returns the statement without its comments and line breaks, for the prompt's history.
func (s Statement) OneLine() string {
	if s.Dot != "" {
		return s.Dot
	}
	var line strings.Builder
	for word := range tokens(s.SQL) {
		if isComment(word) || word == "\n" || word == "\t" {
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

// Calls reports whether the statement calls the named SQL function.
func (s Statement) Calls(function string) bool {
	for i := 1; i < len(s.words); i++ {
		if s.words[i] == "(" && strings.EqualFold(unquote(s.words[i-1]), function) {
			return true
		}
	}
	return false
}

// Names reports whether the statement has the name as one of its words, in quotes or not.
func (s Statement) Names(name string) bool {
	return slices.ContainsFunc(s.words, func(word string) bool { return strings.EqualFold(unquote(word), name) })
}

// Creates reports whether the statement starts with CREATE and the given word, such as table. An index may be UNIQUE.
// CREATE TABLE … AS SELECT does not count, because it runs a query.
func (s Statement) Creates(kind string) bool {
	isDefinition := s.is(1, kind) || s.is(1, "unique") && s.is(2, kind)
	bracket := slices.Index(s.words, "(")
	hasColumns := bracket > 0 && !slices.ContainsFunc(s.words[:bracket], func(word string) bool {
		return strings.EqualFold(word, "as")
	})
	return s.is(0, "create") && isDefinition && (kind != "table" || hasColumns)
}
