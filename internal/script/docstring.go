package script

import (
	"regexp"
	"strings"
	"unicode"

	"nimpass/engine"

	"go.starlark.net/syntax"
)

// Paragraphs returns the paragraphs of a script's docstring, each joined into one line. It does not run the script.
func Paragraphs(source string) []string {
	file, err := parse("", source)
	if err != nil {
		return nil
	}
	return docstring(file)
}

// Defines reports whether a script has a global with the given name, such as legal. It does not run the script.
func Defines(source, name string) bool {
	file, err := resolved("", source)
	return err == nil && lineOfGlobal(file, name) > 0
}

// FormOf returns the name of the function that gives a script's moves: leaves, moves or options. For options it also
// returns the names of the coordinates. FormOf does not run the script, so the form is empty if the script does not
// parse, or has no def of such a function at its top level.
func FormOf(source string) (form engine.Form, coordinates []string) {
	file, err := parse("", source)
	if err != nil {
		return "", nil
	}
	for _, statement := range file.Stmts {
		switch def, _ := statement.(*syntax.DefStmt); {
		case def == nil:
		case def.Name.Name == "leaves" || def.Name.Name == "moves":
			// In a script that defines leaves or moves, a function named options is only a helper.
			return engine.Form(def.Name.Name), nil
		case def.Name.Name == "options":
			form, coordinates = engine.OptionsForm, nil
			for _, parameter := range def.Params {
				if name, isPlain := parameter.(*syntax.Ident); isPlain {
					coordinates = append(coordinates, name.Name)
				}
			}
		}
	}
	return form, coordinates
}

var blankLine = regexp.MustCompile(`\n\s*\n`)

// docstring returns the paragraphs of the string that a script starts with.
func docstring(file *syntax.File) (paragraphs []string) {
	if len(file.Stmts) == 0 {
		return nil
	}
	statement, ok := file.Stmts[0].(*syntax.ExprStmt)
	if !ok {
		return nil
	}
	literal, ok := statement.X.(*syntax.Literal)
	if !ok || literal.Token != syntax.STRING {
		return nil
	}
	text, _ := literal.Value.(string)
	for _, paragraph := range blankLine.Split(text, -1) {
		words := strings.FieldsFunc(paragraph, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
		if len(words) > 0 {
			paragraphs = append(paragraphs, strings.Join(words, " "))
		}
	}
	return paragraphs
}
