package sqltext

import (
	"cmp"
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

	"nimpass/internal/hint"
)

// Params are the values of a session's named parameters.
type Params map[string]driver.Value

var (
	assignment = regexp.MustCompile(`(?s)^\s*[:@$]?([\pL\d_]+)\s*=(.*)$`)
	decimal    = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	// optional matches the header line that declares an option in a shipped query. A user's copy of the query keeps
	// that line, so the option stays optional there.
	optional = regexp.MustCompile(`(?m)^-- option (\w+) \(`)
)

// Set parses name=value and stores the value. A value that looks like a number is stored as a number, and any other
// value as text. Single quotes force text, as in n='7', and preserve leading and trailing spaces.
func (p Params) Set(text string) error {
	name, value, err := parseAssignment(text)
	if err == nil {
		p[name] = value
	}
	return err
}

// SetOnce is like [Params.Set], but refuses to replace a different value.
func (p Params) SetOnce(text string) error {
	name, value, err := parseAssignment(text)
	if earlier, isSet := p[name]; isSet && earlier != value {
		return hint.GivenTwice("the parameter :"+name, fmt.Sprint(earlier), fmt.Sprint(value))
	}
	if err == nil {
		p[name] = value
	}
	return err
}

func parseAssignment(text string) (name string, _ driver.Value, _ error) {
	match := assignment.FindStringSubmatch(text)
	if match == nil {
		return "", nil, fmt.Errorf("%q is not name=value", text)
	}
	name, value := match[1], strings.TrimSpace(match[2])
	if n, err := strconv.ParseInt(value, 10, 64); err == nil {
		return name, n, nil
	}
	if x, err := strconv.ParseFloat(value, 64); err == nil && decimal.MatchString(value) {
		return name, x, nil
	}
	if len(value) >= 2 && value[0] == '\'' && value[len(value)-1] == '\'' {
		return name, unquote(value), nil
	}
	return name, value, nil
}

var (
	paramCommand = regexp.MustCompile(`(?i)^\.param(?:eter)?(?:\s+|$)`)
	// setParameter matches "set NAME VALUE", which is how the sqlite3 shell writes the arguments of .param.
	setParameter = regexp.MustCompile(`^set\s+([^\s=]+)\s+(?:"(.*)"|([^=].*))$`)
)

// Assignment reports whether the statement is a .param command, and returns what it sets, as name=value.
func (s Statement) Assignment() (text string, isParam bool) {
	command := paramCommand.FindString(s.Dot)
	return setParameter.ReplaceAllString(s.Dot[len(command):], "$1=$2$3"), command != ""
}

// Check returns an error if the statements use a parameter that has no value, or if p has a value that no statement
// uses. A value is not used if a .param command replaces it first. The defaults have a value, and need not be used.
func (p Params) Check(statements []Statement, defaults Params) error {
	current, unused := make(Params), maps.Clone(p)
	maps.Copy(current, defaults)
	maps.Copy(current, p)
	for _, s := range statements {
		if text, isParam := s.Assignment(); isParam {
			if err := cmp.Or(maps.Clone(unused).SetOnce(text), current.Set(text)); err != nil {
				return err
			}
		}
		if _, _, err := current.Bind(s); err != nil {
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

// namePrefix is put before a parameter name that does not start with a letter, such as :1, because database/sql rejects
// such names.
const namePrefix = "nimpass_"

// Bind returns the statement's SQL and its arguments, ready for database/sql. An option that has no value is bound to
// NULL.
func (p Params) Bind(s Statement) (query string, args []sql.NamedArg, err error) {
	options := s.Options()
	var text strings.Builder
	for word := range tokens(s.SQL) {
		if isParameter(word) {
			name := word[1:]
			if word[0] == '?' || !assignment.MatchString(name+"=") {
				return "", nil, fmt.Errorf("the parameter %s has no name: write it as :name", word)
			}
			value, ok := p[name]
			if !ok && !slices.Contains(options, name) {
				return "", nil, fmt.Errorf(
					"the parameter %s has no value: give it with -p %s=VALUE (at the prompt, with .param)", word, name)
			}
			if first, _ := utf8.DecodeRuneInString(name); !unicode.IsLetter(first) {
				name = namePrefix + name
			}
			word, args = word[:1]+name, append(args, sql.Named(name, value))
		}
		text.WriteString(word)
	}
	return text.String(), args, nil
}

var renamed = regexp.MustCompile(`([:@$])` + namePrefix + `([\d_])`)

// AsTyped removes from a column heading the prefix that [Params.Bind] adds to some parameter names, so that the heading
// shows the names as the user typed them.
func AsTyped(heading string) string { return renamed.ReplaceAllString(heading, "$1$2") }
