package script

import (
	"slices"
	"strings"

	"nimpass/internal/script/python"
)

// Code returns a program in Starlark or Python without its comments, docstrings and layout. Each statement becomes one
// line of tokens, indented by a tab for each block that it is in. Two programs with the same code do the same.
func Code(source string) string {
	var code strings.Builder
	var statement, blocks []string // blocks holds the indentation of each block that is open
	indentation, brackets := "", 0
	for _, token := range python.Token.FindAllString("\n"+source+"\n", -1) {
		nextIndentation, endsLine := strings.CutPrefix(strings.TrimPrefix(token, "\r"), "\n")
		isDocstring := len(statement) == 1 && len(statement[0]) > 1 && strings.Contains(`"'`, statement[0][:1])
		switch {
		case endsLine && brackets > 0, token == " ", token == "\t", token == "\\\n", token[0] == '#':
		case endsLine:
			if statement != nil && !isDocstring {
				blocks = slices.DeleteFunc(blocks, func(open string) bool { return len(open) >= len(indentation) })
				code.WriteString(strings.Repeat("\t", len(blocks)) + strings.Join(statement, " ") + "\n")
				blocks = append(blocks, indentation)
			}
			statement, indentation = nil, nextIndentation
		case strings.Contains("([{", token):
			statement, brackets = append(statement, token), brackets+1
		case strings.Contains(")]}", token):
			statement, brackets = append(statement, token), brackets-1
		default:
			statement = append(statement, token)
		}
	}
	return code.String() + strings.Join(statement, " ") // A statement is left over if a bracket is never closed.
}
