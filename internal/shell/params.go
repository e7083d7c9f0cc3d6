package shell

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Params are the values of a session's named parameters.
type Params map[string]driver.Value

var (
	assignment = regexp.MustCompile(`(?s)^\s*[:@$]?(\pL[\pL\d_]*)\s*=(.*)$`)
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
		args, err := p.bind(s)
		if err != nil {
			return err
		}
		for _, arg := range args {
			delete(unused, arg.Name)
		}
	}
	if len(unused) > 0 {
		return fmt.Errorf("the SQL has no parameter :%s", slices.Min(slices.Collect(maps.Keys(unused))))
	}
	return nil
}

func (p Params) bind(s Statement) (args []sql.NamedArg, err error) {
	mayBeBlank := make(map[string]bool)
	for _, match := range optional.FindAllStringSubmatch(s.SQL, -1) {
		mayBeBlank[match[1]] = true
	}
	for _, word := range s.words {
		if !strings.Contains(":@$?", word[:1]) || len(word) == 1 && word != "?" {
			continue
		}
		name := word[1:]
		if word[0] == '?' || !assignment.MatchString(name+"=") {
			return nil, fmt.Errorf("the parameter %s has no name: write :name, and give it with -p name=value", word)
		}
		value, ok := p[name]
		if !ok && !mayBeBlank[name] {
			return nil, fmt.Errorf("the parameter %s has no value: give it with -p %s=VALUE (at the prompt, with .param)", word, name)
		}
		args = append(args, sql.Named(name, value))
	}
	return args, nil
}
