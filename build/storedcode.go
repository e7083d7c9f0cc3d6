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
	return firstFaults(faults, "pieces of code")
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

// asReadByRelease1 reports whether the file is a dataset that a release 1.x has built. If so, it returns a description
// with the default rule of those releases, which was restrictive if the file stored it, and otherwise the first rule.
func asReadByRelease1(about schema.Description) (meta schema.Meta, isOld bool) {
	meta, isDataset := about.(schema.Meta)
	if !isDataset || !strings.HasPrefix(meta.ToolVersion, "1.") {
		return schema.Meta{}, false
	}
	meta.Rules = meta.Rules[:1]
	if _, stored := meta.Rule("restrictive"); stored {
		meta.Rules = []string{"restrictive"}
	}
	return meta, true
}

// codeInTable reads the code in the named table, whose definition must have been checked. Most tables have none.
func codeInTable(ctx context.Context, f *schema.File, table string) (pieces []storedCode, err error) {
	columns := map[string]string{
		"queries": "name, coalesce(sql, '')", "scripts": "game, coalesce(source, '')", "readme": "topic, coalesce(text, '')",
	}[table]
	if columns == "" {
		return nil, nil
	}
	err = f.Read(ctx, "SELECT "+columns+" FROM "+table+" ORDER BY 1", func(rows *sqlx.Rows) error {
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
				if code, isCode := codeOfTopic(f.About, name, text); isCode {
					pieces = append(pieces, storedCode{fmt.Sprintf("the topic %q of readme", name), code})
				}
			}
		}
		return nil
	})
	return pieces, err
}

var (
	// ruleOfRecipe matches the rule in a recipe. A recipe shows which rule it asks about, so no rule can mislead there.
	ruleOfRecipe = regexp.MustCompile(`(rule="|:rule )\w+`)
	shellComment = regexp.MustCompile(`(?m)^#.*$`)
	anyDigest    = regexp.MustCompile(`[0-9a-fA-F]{64}`)
)

// codeOfTopic returns the code in a topic of the table readme, and reports false if the topic is only prose. The digest
// under the topic cite counts as code, since it is a result.
func codeOfTopic(about schema.Description, topic, text string) (code string, isCode bool) {
	switch topic {
	case "proof":
		return script.Code(text), true
	case "in python", "in pandas":
		return script.Code(ruleOfRecipe.ReplaceAllString(text, "${1}RULE")), true
	case "in sqlite3":
		return codeOfShell(ruleOfRecipe.ReplaceAllString(text, "${1}RULE")), true
	case "remake":
		return strings.Replace(codeOfShell(text), about.Command(), "THE COMMAND", 1), true
	case "cite":
		return strings.Replace(strings.Join(anyDigest.FindAllString(text, -1), " "), about.StoredDigest(), "DIGEST", 1), true
	}
	return "", false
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
