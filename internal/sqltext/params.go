package sqltext

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Params are the values of a session's named parameters.
type Params map[string]driver.Value

var (
	assignment = regexp.MustCompile(`(?s)^\s*[:@$]?([\pL\d_]+)\s*=(.*)$`)
	decimal    = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	// A shipped query declares its options so, and copies of one keep the line.
	optional = regexp.MustCompile(`(?m)^-- option (\w+) \(`)
)

// Set reads name=value. A number binds as a number, and anything else as text.
// Single quotes keep outer spaces, and make text of a number too.
func (p Params) Set(text string) error {
	match := assignment.FindStringSubmatch(text)
	if match == nil {
		return fmt.Errorf("%q is not name=value", text)
	}
	name, value := match[1], strings.TrimSpace(match[2])
	if n, err := strconv.ParseInt(value, 10, 64); err == nil {
		p[name] = n
	} else if x, err := strconv.ParseFloat(value, 64); err == nil && decimal.MatchString(value) {
		p[name] = x
	} else if len(value) >= 2 && value[0] == '\'' && value[len(value)-1] == '\'' {
		p[name] = unquote(value)
	} else {
		p[name] = value
	}
	return nil
}

// Check reports a parameter that the statements use and that has no value, or
// one that has a value and that they do not use.
func (p Params) Check(statements []Statement) error {
	unused := maps.Clone(p)
	for _, s := range statements {
		if strings.HasPrefix(s.Dot, ".param") {
			return nil // the rest can be told only as the script runs
		}
		if _, _, err := p.Bind(s); err != nil {
			return err
		}
		for _, name := range s.Parameters() {
			delete(unused, name)
		}
	}
	if len(unused) > 0 {
		return fmt.Errorf("the SQL has no parameter :%s", slices.Min(slices.Collect(maps.Keys(unused))))
	}
	return nil
}

func isParameter(word string) bool {
	return word == "?" || len(word) > 1 && strings.Contains(":@$?", word[:1])
}

// Parameters lists the names of the statement's parameters, each once.
func (s Statement) Parameters() (names []string) {
	for _, word := range s.words {
		if isParameter(word) && word[0] != '?' && !slices.Contains(names, word[1:]) {
			names = append(names, word[1:])
		}
	}
	return names
}

// Options lists the parameters that may be left without a value.
func (s Statement) Options() (names []string) {
	for _, match := range optional.FindAllStringSubmatch(s.SQL, -1) {
		names = append(names, match[1])
	}
	return names
}

// Go's database/sql takes only names that start with a letter, so others get this before them.
const letters = "nimpass_"

// Bind returns the statement's SQL and its arguments.
func (p Params) Bind(s Statement) (query string, args []sql.NamedArg, err error) {
	mayBeBlank := s.Options()
	var text strings.Builder
	for word := range tokens(s.SQL) {
		if isParameter(word) {
			name := word[1:]
			if word[0] == '?' || !assignment.MatchString(name+"=") {
				return "", nil, fmt.Errorf("the parameter %s has no name: write it as :name", word)
			}
			value, ok := p[name]
			if !ok && !slices.Contains(mayBeBlank, name) {
				return "", nil, fmt.Errorf("the parameter %s has no value: give it with -p %s=VALUE (at the prompt, with .param)", word, name)
			}
			if first, _ := utf8.DecodeRuneInString(name); !unicode.IsLetter(first) {
				name = letters + name
			}
			word, args = word[:1]+name, append(args, sql.Named(name, value))
		}
		text.WriteString(word)
	}
	return text.String(), args, nil
}

var renamed = regexp.MustCompile(`([:@$])` + letters + `([\d_])`)

// AsTyped undoes what Bind did to the names in a column's heading.
func AsTyped(heading string) string { return renamed.ReplaceAllString(heading, "$1$2") }
