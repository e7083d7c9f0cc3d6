package schema

import (
	"fmt"
	"regexp"
	"strings"

	"nimpass/internal/hint"
	"nimpass/internal/sqltext"
)

// This file refuses an addition that would not work for someone who gets the file, and opens it in another program.

// ownFunctions are the names that nimpass adds to SQL, in package sqlfunc.
var ownFunctions = []string{"xor", "mex", "period", "preperiod", "saltus"}

// checkPortable returns an error unless an addition works in every SQLite from 3.25 on, with no function of nimpass.
func (f *File) checkPortable(addition Object) error {
	statements, _ := sqltext.Split(addition.SQL)
	for _, statement := range statements {
		if syntax := statement.NewerSyntax(); syntax != "" {
			const text = "the %s uses %s, and SQLite 3.25 could then read no table of the file"
			return hint.With(fmt.Errorf(text, addition, syntax),
				hint.Advice("the same without that syntax, or CREATE TABLE … AS SELECT …, which saves only the rows"))
		}
		for _, function := range ownFunctions {
			// SQLite judges the functions of everything else, but those of a trigger only when the trigger runs.
			if addition.Type == "trigger" && statement.Calls(function) {
				return ownFunctionError("the "+addition.String(), function)
			}
		}
	}
	if addition.Type != "view" {
		return nil
	}
	_, err := f.ReadsOf("SELECT * FROM main." + sqltext.QuoteName(addition.Name))
	if err == nil {
		return nil
	}
	if match := unsafeFunction.FindStringSubmatch(err.Error()); match != nil {
		return ownFunctionError("the "+addition.String(), match[1]+match[2])
	}
	return fmt.Errorf("the %s would not work once it is saved: %s", addition, sqltext.Message(err))
}

// unsafeFunction matches SQLite's error for a schema that uses a function which the program has added.
var unsafeFunction = regexp.MustCompile(`unsafe use of (\w+)\(\)|no such table: main\.(generate_series)`)

// explainUnsafeFunction rewords the error of a CREATE statement that uses one of nimpass's functions in a definition.
func explainUnsafeFunction(err error) error {
	if sqliteCode(err) == 0 {
		return err
	}
	if match := unsafeFunction.FindStringSubmatch(err.Error()); match != nil {
		return ownFunctionError("the definition", match[1]+match[2])
	}
	return err
}

func ownFunctionError(what, function string) error {
	return hint.With(fmt.Errorf("%s uses %s, which only nimpass has, so it would fail in every other program",
		what, strings.ToLower(function)),
		hint.Advice("CREATE TABLE … AS SELECT …, which saves the rows, or CREATE TEMP VIEW"))
}
