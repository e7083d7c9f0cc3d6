// Package schema is the nimpass file formats: their tables, their versions, and
// a safe way to open a file that someone else built.
package schema

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The marks in a file's SQLite header.
const (
	ApplicationID = 0x4e696d50 // "NimP"
	Version       = 1          // the format of a dataset, stored as user_version
	AtlasVersion  = 2          // that of an atlas
)

// formats has a blank description for each format, from 1.
var formats = []Description{
	Meta{}, Atlas{}, Sheets{}, Meta{Scripts: []Script{{}}}, Atlas{Scripts: []Script{{}}}, Meta{Scripts: []Script{{}}},
	Meta{Columns: []Rule{{Name: "misere"}}},
}

// Kinds returns a blank description of each kind of file.
func Kinds() []Description { return []Description{Meta{}, Atlas{}, Sheets{}} }

// A Kind names a kind of file.
type Kind struct {
	Name      string // one word, such as atlas
	One, Many string // as they stand in a sentence: an atlas, atlases
	Maker     string // the command of nimpass that writes one
}

// A Description is what a file says about itself. Its type is its kind: [Meta]
// for a dataset, [Atlas] for an atlas, and [Sheets] for sheets.
type Description interface {
	// Kind names the kind of file.
	Kind() Kind
	// Format returns the number that is stored as user_version.
	Format() int
	// Objects returns the schema: tables, then views, then indexes.
	Objects() ([]Object, error)
	// Extras returns the objects that a file may have or lack. The function gives
	// the SELECT of a shipped query with no parameter, or nothing if it has no answer.
	Extras(answer func(query string) string) ([]Object, error)
	// Entries returns the rows of the dataset table.
	Entries() map[string]string
	// Details yields the entries and what follows from them, in the order of nimpass info.
	Details() iter.Seq2[string, string]
	// Carried returns the scripts of the file's games, in the order of their names.
	Carried() []Script
	// Command returns the command line that makes the file. For a script of a user's own it
	// also needs --from, with a file that carries the script, and --run-script.
	Command() string
	// Summary puts the file in one line.
	Summary() string

	// read reads the description of a file of this format. It may run no SQL on a
	// table before it has found it unchanged.
	read(ctx context.Context, c *connection, stored catalogue, entries map[string]string) (Description, error)
}

// details yields those of the keys that have an entry, and then what every kind of file has.
func details(about Description, entries map[string]string, keys string) iter.Seq2[string, string] {
	entries["command"] = about.Command()
	return func(yield func(key, value string) bool) {
		for key := range strings.FieldsSeq(keys + " format_version tool_version digest command") {
			if value, ok := entries[key]; ok && !yield(key, value) {
				return
			}
		}
	}
}

// changed marks what someone did to a file with SQL, as against damage to its bytes.
type changed struct{ error }

func changedf(format string, args ...any) error { return changed{fmt.Errorf(format, args...)} }

// entryReader reads the dataset table, and keeps the first fault. Whatever it
// accepts is safe to put in SQL, in a command line and on a terminal.
type entryReader struct {
	entries map[string]string
	err     error
}

func (r *entryReader) text(key, pattern string) string {
	r.check(key, regexp.MustCompile(`^(?:`+pattern+`)$`).MatchString(r.entries[key]))
	return r.entries[key]
}

func (r *entryReader) check(key string, right bool) {
	value, ok := r.entries[key]
	switch {
	case r.err != nil:
	case !ok:
		r.err = changedf("the dataset table has no %s", key)
	case !right:
		r.err = changedf("the dataset table gives %s as %.70q", key, value)
	}
}

func (r *entryReader) number(key string) int64 {
	n, _ := strconv.ParseInt(r.text(key, `\d{1,19}`), 10, 64) // a failure shows in matches
	return n
}

// bounds reads those that the table has.
func (r *entryReader) bounds(into *Spec) {
	_, into.Partial = r.entries["max_value"]
	for _, bound := range into.allBounds() {
		if _, ok := r.entries[bound.key]; ok {
			*bound.value = int(r.number(bound.key))
		}
	}
}

func (r *entryReader) provenance() (digest, toolVersion string) {
	return r.text("digest", `[0-9a-f]{64}`), r.text("tool_version", `[\w.+-]{1,64}`)
}

// matches returns the first fault, given that what was read must be written the same again.
func (r *entryReader) matches(about Description) error {
	want := about.Entries()
	for _, key := range slices.Sorted(maps.Keys(want)) {
		r.check(key, r.entries[key] == want[key])
	}
	return r.err
}
