package python

import (
	"regexp"
	"strings"
)

// Token matches a string, a comment, a word, a line's end with the next line's indentation, a continued line's end, an
// operator, or any other character.
var Token = regexp.MustCompile(`(?s)"""(?:\\.|[^\\])*?"""|'''(?:\\.|[^\\])*?'''` +
	`|"(?:\\.|[^\\"\r\n])*"|'(?:\\.|[^\\'\r\n])*'|#[^\r\n]*|\w+|\r?\n[ \t]*|\\\n` +
	`|(?:\*\*|//|<<|>>|[-+*/%&|^<>=!:])=?|.`)

// An indentation is the width of the space before a statement, measured with tabs of 8 columns and with tabs of 1.
type indentation struct{ wideTabs, narrowTabs int }

// WithoutTabs returns the source with one space for each tab that indents a statement, so that Starlark finds the blocks
// that Python does. Starlark's own measure differs: it counts two tabs as 15 columns.
//
// The error is for indentation that Python refuses. Its rule is that the blocks must be the same whether a tab reaches
// the next multiple of 8 columns or is 1 column wide.
func WithoutTabs(source string) (string, error) {
	if !strings.Contains(source, "\t") {
		return source, nil
	}
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source)
	tokens := Token.FindAllString("\n"+source, -1)
	open, brackets, line := []indentation{{}}, 0, int32(0)
	for i, token := range tokens {
		line += int32(strings.Count(token, "\n"))
		switch token[0] {
		case '(', '[', '{':
			brackets++
		case ')', ']', '}':
			brackets--
		case '\n':
			isBlank := i+1 == len(tokens) || tokens[i+1][0] == '\n' || tokens[i+1][0] == '#'
			if brackets > 0 || isBlank {
				continue
			}
			var consistent bool
			open, consistent = enter(open, indentationOf(token[1:]))
			if !consistent {
				return "", &Error{line, "the indentation does not match that of the lines before, " +
					"or matches only for some widths of a tab", "indent with spaces alone, or with tabs alone"}
			}
			tokens[i] = strings.ReplaceAll(token, "\t", " ")
		}
	}
	return strings.Join(tokens, "")[1:], nil
}

// enter returns the blocks that are open at a statement with the given indentation, and whether Python accepts that
// indentation.
func enter(open []indentation, own indentation) (_ []indentation, consistent bool) {
	if last := open[len(open)-1]; own.wideTabs > last.wideTabs {
		return append(open, own), own.narrowTabs > last.narrowTabs
	}
	for own.wideTabs < open[len(open)-1].wideTabs {
		open = open[:len(open)-1]
	}
	return open, own == open[len(open)-1]
}

func indentationOf(space string) (i indentation) {
	for _, character := range space {
		i.wideTabs, i.narrowTabs = i.wideTabs+1, i.narrowTabs+1
		if character == '\t' {
			i.wideTabs = (i.wideTabs + 7) / 8 * 8
		}
	}
	return i
}
