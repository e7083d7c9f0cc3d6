package build

// Besides its results, a file stores text: descriptions, comments, and code that its readers run without nimpass, such
// as the SQL of the view answer_losses. Any release may improve that text, so verification cannot demand this release's.
// Prose is therefore never a fault. Code is a fault unless, apart from its comments and layout, some release stored it.

import (
	"context"
	"crypto/sha256"
	_ "embed" // for knownCode
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"nimpass/internal/script"
	"nimpass/internal/sqltext"
	"nimpass/schema"
)

// knownCode has a line that starts with the fingerprint of each piece of code that nimpass has ever stored in a file.
//
//go:embed knowncode.txt
var knownCode string

// A storedCode is one piece of code in a file.
type storedCode struct {
	place string // such as "the view answer_losses"
	code  string // without comments and layout, and with placeholders for what differs from file to file
}

// fingerprint identifies the code together with its place, so that the code of one query cannot pass for another's.
func (c storedCode) fingerprint(in schema.Kind) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(in.Name+"\n"+c.place+"\n"+c.code)))
}

// faultsOfCode returns a fault for each piece of code that no release has stored in this kind of file.
func faultsOfCode(in schema.Kind, pieces ...storedCode) (faults []string) {
	for _, c := range pieces {
		if !strings.Contains(knownCode, "\n"+c.fingerprint(in)+" ") {
			faults = append(faults, fmt.Sprintf("%.100s is not what this release of nimpass or any earlier one stores, "+
				"even apart from comments and layout", c.place))
		}
	}
	return firstFaults(slices.Compact(faults), "pieces of code")
}

// codeOfExtra returns the definition of one of the file's extras (see [queries.Extras]).
func codeOfExtra(about schema.Description, extra schema.Object) storedCode {
	code := sqltext.Code(extra.SQL)
	if meta, isOld := asReadByRelease1(about); isOld {
		// The views of those releases name their rule. Code has a space between any two tokens, so no SQL can pass for
		// the placeholder.
		code = strings.ReplaceAll(code, " '"+meta.DefaultRule()+"' ", " <rule> ")
	}
	return storedCode{"the " + extra.Type + " " + extra.Name, code}
}

// codeInTable reads the code in the named table, whose definition must have been checked. Most tables have none.
func codeInTable(ctx context.Context, f *schema.File, table string) (pieces []storedCode, err error) {
	columns := map[string][2]string{"queries": {"name", "sql"}, "scripts": {"game", "source"}, "readme": {"topic", "text"}}
	if _, hasCode := columns[table]; !hasCode {
		return nil, nil
	}
	query := fmt.Sprintf("SELECT coalesce(%s, ''), coalesce(%s, '') FROM %s ORDER BY 1",
		columns[table][0], columns[table][1], table)
	err = f.Read(ctx, query, func(rows *sqlx.Rows) error {
		for rows.Next() {
			var name, text string
			if err := rows.Scan(&name, &text); err != nil {
				return err
			}
			switch {
			case table == "queries":
				pieces = append(pieces, storedCode{"the stored query " + name, sqltext.Code(text)})
			case table == "scripts" && !script.IsUserScript(name): // Verification runs a user's script as it is stored.
				pieces = append(pieces, storedCode{"the stored script of " + name, script.Code(text)})
			case table == "readme":
				for _, code := range codeOfTopic(f.About, name, text) {
					pieces = append(pieces, storedCode{fmt.Sprintf("the topic %q of readme", name), code})
				}
			}
		}
		return nil
	})
	return pieces, err
}

var (
	sqlLine      = regexp.MustCompile(`(?im)^\s*(select|with)\b.*$`)
	anyDigest    = regexp.MustCompile(`[0-9a-fA-F]{64}`)
	shellComment = regexp.MustCompile(`(?m)(^|[ \t])#.*$`)
	// encodingComment matches a comment in the first two lines of a Python program that says how to decode the program,
	// and so can change its meaning.
	encodingComment = regexp.MustCompile(`^(.*\n)?[ \t\f]*#.*coding[:=]`)
)

// codeOfTopic returns the pieces of code in a topic of the table readme. The digest under the topic cite counts as
// code, since it is a result.
func codeOfTopic(about schema.Description, topic, text string) (pieces []string) {
	ruleAs := func(format string) string {
		for _, rule := range rulesOfRecipes(about) {
			text = strings.ReplaceAll(text, fmt.Sprintf(format, rule), fmt.Sprintf(format, "RULE"))
		}
		return text
	}
	switch name := strings.ToLower(topic); {
	case name == "begin":
		for _, line := range sqlLine.FindAllString(text, -1) {
			pieces = append(pieces, sqltext.Code(line))
		}
	case name == "cite":
		digests := strings.Join(anyDigest.FindAllString(text, -1), " ")
		pieces = append(pieces, strings.Replace(digests, about.StoredDigest(), "DIGEST", 1))
	case name == "remake":
		// codeOfShell leaves no two spaces in a row, so no command can pass for this placeholder.
		pieces = append(pieces, strings.Replace(codeOfShell(text), about.Command(), "THE  COMMAND", 1))
	case name == "in sqlite3":
		pieces = append(pieces, codeOfShell(ruleAs(`:rule %s"`)))
	case strings.HasPrefix(name, "in "), strings.Contains(name, "proof"): // No release has one in another language.
		pieces = append(pieces, encodingComment.FindString(text)+script.Code(ruleAs(`rule="%s"`)))
	}
	return pieces
}

// rulesOfRecipes returns the rules that a release may have chosen for the recipes of a file.
func rulesOfRecipes(about schema.Description) []string {
	if meta, isOld := asReadByRelease1(about); isOld {
		return []string{meta.DefaultRule()}
	}
	if _, isAtlas := about.(schema.Atlas); isAtlas {
		return about.AskedRules()
	}
	return []string{about.DefaultRule()}
}

// codeOfShell returns the commands of a shell script, without its comments and layout.
func codeOfShell(text string) (code string) {
	for line := range strings.Lines(shellComment.ReplaceAllString(text, "")) {
		if words := strings.Fields(line); len(words) > 0 {
			code += strings.Join(words, " ") + "\n"
		}
	}
	return code
}
