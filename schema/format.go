// Package schema defines the nimpass file formats, with their tables and version numbers, and provides a safe way to
// open a file that someone else built.
package schema

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"nimpass/internal/words"
)

// ApplicationID is the number in a file's SQLite header that identifies a nimpass file: the letters "NimP".
const ApplicationID = 0x4e696d50

// The number of each format, which a file stores as its user_version.
const (
	datasetFormat         = 1
	atlasFormat           = 2
	sheetsFormat          = 3
	scriptedDatasetFormat = 4
	scriptedAtlasFormat   = 5
	statesFormat          = 6 // a dataset of states
	moreRulesFormat       = 7 // any dataset that has the rule "own" or a rule of misère play
)

// A format says what a file with a given format number holds.
type format struct {
	kind    Description // an empty description of the kind of file
	scripts presence    // whether the file has the table scripts
}

// A presence says whether the files of a format have an optional part.
type presence int

const (
	never presence = iota
	always
	sometimes
)

// formats lists every format by its number.
var formats = map[int64]format{
	datasetFormat:         {Meta{}, never},
	atlasFormat:           {Atlas{}, never},
	sheetsFormat:          {Sheets{}, never},
	scriptedDatasetFormat: {Meta{}, always},
	scriptedAtlasFormat:   {Atlas{}, always},
	statesFormat:          {Meta{}, always},
	moreRulesFormat:       {Meta{}, sometimes},
}

// hasScripts reports whether a file of this format, with the given entries, has the table scripts.
func (f format) hasScripts(entries map[string]string) bool {
	_, namesAForm := entries["defines"]
	return f.scripts == always || f.scripts == sometimes && namesAForm
}

// Formats says in words which format number each kind of file has.
func Formats() string {
	return fmt.Sprintf("%d for datasets, %d for atlases, %d for sheets; %d and %d for datasets and atlases with "+
		"scripts; %d for games of states; %d with the rule own or misère play",
		datasetFormat, atlasFormat, sheetsFormat, scriptedDatasetFormat, scriptedAtlasFormat, statesFormat,
		moreRulesFormat)
}

// Kinds returns an empty description of each kind of file.
func Kinds() []Description { return []Description{Meta{}, Atlas{}, Sheets{}} }

// A Kind names a kind of file.
type Kind struct {
	Name      string // one word, such as atlas
	One, Many string // the singular and plural for use in a sentence, such as "an atlas" and "atlases"
	Maker     string // the nimpass command that writes this kind of file
}

// A Description is a file's metadata: what the file holds, and how it was made. The concrete type depends on the kind
// of file: [Meta] for a dataset, [Atlas] for an atlas, and [Sheets] for sheets.
type Description interface {
	// Kind names the kind of file.
	Kind() Kind
	// Format returns the number that is stored as user_version.
	Format() int
	// AskedRules returns the rules that the file was made for, in the order in which they were asked for.
	AskedRules() []string
	// DefaultRule returns the rule of every question, page and picture that names none (see [DefaultAmong]).
	DefaultRule() string
	// StoredDigest returns the digest that the file gives for its results. Only verification checks that it is right.
	StoredDigest() string
	// Objects returns the schema: tables, then views, then indexes.
	Objects() ([]Object, error)
	// Extras returns the optional objects, which a valid file may lack. Some of them are views that answer a shipped
	// query. Extras calls answer with the name of such a query, to get its SELECT with no parameters left in it. If
	// answer returns "", the view is left out.
	Extras(answer func(query string) string) ([]Object, error)
	// Entries returns the rows of the dataset table.
	Entries() map[string]string
	// Details yields the keys and values that nimpass info shows, in order. They are entries of the dataset table, and
	// facts derived from those entries.
	Details() iter.Seq2[string, string]
	// Carried returns the scripts that are stored in the file, sorted by the name of the game.
	Carried() []Script
	// Command returns the command line that makes the file. If a game is a user's own script, the caller must add
	// --run-script, and --from with a file that carries the script.
	Command() string
	// Summary describes the file in one line.
	Summary() string

	// read reads the description from a file of the receiver's kind, and uses no field of the receiver.
	read(ctx context.Context, from source) (Description, error)
}

// DefaultAmong returns the default rule of a file that is made for the given rules: own, or else restrictive, or else
// the first. The shipped queries repeat this choice in SQL.
func DefaultAmong(asked []string) string {
	for _, rule := range []string{"own", "restrictive"} {
		if slices.Contains(asked, rule) {
			return rule
		}
	}
	return cmp.Or(asked...)
}

// A source is a file whose description is being read. The file is not trusted, so the definition of a table must be
// checked against the catalogue before any SQL runs on that table.
type source struct {
	*connection
	catalogue
	entries    map[string]string // the rows of the dataset table
	hasScripts bool
}

// details implements Description.Details. It yields the entries for the given space-separated keys, and then the
// entries that every kind of file has. A key with no entry is skipped.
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

// A changedError means that someone edited the file with SQL, as opposed to damage to its bytes.
type changedError struct{ error }

// An intactError refuses a nimpass file for its header alone, as one of a newer format.
type intactError struct{ error }

// IsIntact reports whether an error from opening a file means that it is a nimpass file with no damage, which this
// release cannot read all the same. Someone has edited nimpass's part of it, or its header is not as expected.
func IsIntact(err error) bool {
	_, wasEdited := errors.AsType[changedError](err)
	_, isIntact := errors.AsType[intactError](err)
	return wasEdited || isIntact
}

func changedf(format string, args ...any) error { return changedError{fmt.Errorf(format, args...)} }

// An entryReader validates and reads the entries of the dataset table. It keeps the first error in err. Every value
// that it accepts is safe to put in SQL, in a command line and on a terminal.
type entryReader struct {
	entries map[string]string
	err     error
}

// An entryPattern is a regular expression for a whole entry. It is compiled when a file first needs it.
type entryPattern func() *regexp.Regexp

func wholeEntry(pattern string) entryPattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) })
}

var (
	numberEntry  = wholeEntry(`\d{1,19}`)
	digestEntry  = wholeEntry(`[0-9a-f]{64}`)
	versionEntry = wholeEntry(`[\w.+-]{1,64}`)
	rulesEntry   = wholeEntry(`[a-z0-9_,]+`)
	gameEntry    = wholeEntry(words.GamePattern)
	gamesEntry   = wholeEntry(`(?:(?:` + words.GamePattern + `) ?)*`)
)

// text returns the entry for key, and records an error unless the entry matches the pattern.
func (r *entryReader) text(key string, pattern entryPattern) string {
	r.check(key, pattern().MatchString(r.entries[key]))
	return r.entries[key]
}

// check records an error if the entry for key is missing or not valid, unless there is an earlier error.
func (r *entryReader) check(key string, valid bool) {
	value, ok := r.entries[key]
	switch {
	case r.err != nil:
	case !ok:
		r.err = changedf("the dataset table has no %s", key)
	case !valid:
		r.err = changedf("the dataset table gives %s as %.70q", key, value)
	}
}

func (r *entryReader) number(key string) int64 {
	n, _ := strconv.ParseInt(r.text(key, numberEntry), 10, 64) // checkRoundTrip catches a number that overflows.
	return n
}

// readBounds copies into a spec the bounds that the table has. A bound with no entry does not apply.
func (r *entryReader) readBounds(into *Spec) {
	_, into.Partial = r.entries["max_value"]
	for _, bound := range into.allBounds() {
		if _, ok := r.entries[bound.key]; ok {
			*bound.value = int(r.number(bound.key))
		}
	}
}

func (r *entryReader) provenance() (digest, toolVersion string) {
	return r.text("digest", digestEntry), r.text("tool_version", versionEntry)
}

// checkRoundTrip checks that writing the description that was just read would give the same entries again. That
// rejects, for example, 03 in place of 3. It returns the first error that the reader has met, here or earlier.
func (r *entryReader) checkRoundTrip(about Description) error {
	want := about.Entries()
	for _, key := range slices.Sorted(maps.Keys(want)) {
		r.check(key, r.entries[key] == want[key])
	}
	return r.err
}
