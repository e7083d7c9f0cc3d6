package build_test

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"nimpass/build"
	"nimpass/engine"
	"nimpass/internal/script"
	kit "nimpass/internal/testkit"
	"nimpass/schema"
)

var update = flag.Bool("update", false, "append the code that files store today to knowncode.txt")

func shippedProblem(t *testing.T, name string) engine.Problem {
	game, err := script.Known(t.Context(), name)
	kit.Must(t, err)
	t.Cleanup(func() { script.Close(game) })
	p := engine.Problem{Game: game, Rules: []string{"restrictive"}, Bounds: engine.Bounds{MaxHeap: 2}}
	if definition, _ := engine.DefinitionOf(game); definition.Coordinates == nil {
		p.Bounds = engine.Bounds{Heaps: definition.Heaps, MaxCounters: 2}
	}
	return p
}

// filesWithAllCode builds files that between them store every query, view, recipe, program and shipped script.
func filesWithAllCode(t *testing.T) []string {
	own := engine.Problem{Game: kit.Script(t, "def leaves(heap): return range(heap)"), Rules: []string{"misere"},
		Bounds: engine.Bounds{MaxCounters: 2}}
	classes, noClasses := schema.DefaultAtlas("script:test"), schema.DefaultAtlas("nim")
	classes.Defined, classes.Budget.MaxHeap = []engine.Game{own.Game}, 2
	noClasses.Budget.MaxClasses, noClasses.Budget.MaxHeap = 0, 2
	paths := []string{
		kit.Build(t, own), kit.Build(t, kit.Capped(kit.Problem(t, "nim", "nonempty", 1, 2, 0), 0)),
		kit.Atlas(t, classes), kit.Atlas(t, noClasses), kit.Sheets(t, engine.Bounds{MaxCounters: 1}),
	}
	for _, name := range script.Shipped() {
		paths = append(paths, kit.Build(t, shippedProblem(t, name)))
	}
	// The shipped scripts must be known in an atlas too, as far as an atlas takes them.
	sums := slices.DeleteFunc(script.Shipped(), func(name string) bool {
		return engine.CheckSum(shippedProblem(t, name).Game, "") != nil
	})
	noClasses.Games = sums
	return append(paths, kit.Atlas(t, noClasses))
}

// A later release that changes some code can verify today's files only if today's code is listed.
func TestTheCodeThatFilesStoreIsListed(t *testing.T) {
	t.Parallel()
	const path = "knowncode.txt"
	list, unlisted := string(kit.Read(t, path)), make(map[string]bool)
	for _, file := range filesWithAllCode(t) {
		places, err := build.FingerprintsOfCode(t.Context(), kit.OpenFile(t, file))
		kit.Must(t, err)
		for fingerprint, place := range places {
			if !strings.Contains(list, fingerprint) {
				unlisted[fingerprint+" "+build.Version+" "+place+"\n"] = true
			}
		}
	}
	byPlace := func(a, b string) int { return strings.Compare(a[64:]+a, b[64:]+b) }
	lines := strings.Join(slices.SortedFunc(maps.Keys(unlisted), byPlace), "")
	if *update {
		kit.Must(t, os.WriteFile(path, []byte(list+lines), 0o644))
	} else if lines != "" {
		t.Errorf("%s lacks these lines (see make transcripts):\n%s", path, lines)
	}
}

func edited(t *testing.T, source, change string) string {
	path := t.TempDir() + "/edited.db"
	kit.Must(t, os.WriteFile(path, kit.Read(t, source), 0o600))
	kit.Edit(t, path, change)
	return path
}

// redefine changes the text of a view.
func redefine(view, from, to string) string {
	quote := strings.NewReplacer("'", "''").Replace
	return "PRAGMA writable_schema = 1; UPDATE sqlite_master SET sql = replace(sql, '" + quote(from) + "', '" + quote(to) +
		"') WHERE name = '" + view + "'"
}

func TestVerifyOnlyNotesOtherProse(t *testing.T) {
	t.Parallel()
	queen := kit.Build(t, shippedProblem(t, "queen"))
	for change, tables := range map[string]string{
		`UPDATE rules SET description = 'x'`: "rules",
		`UPDATE scripts SET source = replace(source, 'A queen', 'The queen') || '# more', description = 'x'`:               "scripts",
		`UPDATE queries SET sql = '/* new */' || replace(sql, 'FROM ', char(10) || ' FROM  '), description = NULL`:         "queries",
		`DELETE FROM queries WHERE name = 'clues'`:                                                                         "queries",
		`UPDATE readme SET text = text || '  # a remark' WHERE topic <> 'cite'; INSERT INTO readme VALUES ('thanks', 'x')`: "readme",
		`UPDATE scripts SET source = '# The encoding: x is the column.' || char(10) || source`:                             "scripts",
		`UPDATE readme SET text = 'x' WHERE topic IN ('about', 'begin')`:                                                   "readme",
		`UPDATE readme SET text = '# Run this.' || char(10) || text`:                                                       "readme",
		`DROP TABLE readme; DROP VIEW answer_clues; DROP INDEX positions_heaps`:                                            "",
		redefine("answer_losses", "-- as in positions", "-- reworded"):                                                     "",
	} {
		var want []string
		if tables != "" {
			want = []string{"this release would write other text in the table " + tables + ", as is usual for a file of " +
				"another release. The code there was checked, and the prose was not"}
		}
		kit.Equal(t, change, verified(t, edited(t, queen, change)).Notes, want)
	}
}

func TestVerifyFailsOnCodeThatNoReleaseStored(t *testing.T) {
	t.Parallel()
	const forged = ` AS SELECT heaps FROM positions WHERE plain = 0`
	const forEver = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i AS topic, i AS text FROM n WHERE i < 0`
	replace := func(table, column, from, to string) string {
		return "UPDATE " + table + " SET " + column + " = replace(" + column + ", '" + from + "', '" + to + "')"
	}
	ofDataset := map[string]string{
		`DROP VIEW answer_losses; CREATE VIEW answer_losses` + forged:                     "the view answer_losses is not as",
		`DROP VIEW answer_losses; CREATE VIEW Answer_Losses` + forged:                     "the view Answer_Losses is not as",
		`DROP VIEW answer_losses; CREATE TABLE answer_losses` + forged:                    "the table answer_losses is not as",
		redefine("answer_losses", "'restrictive'", "'plain'"):                             "the view answer_losses is not as",
		redefine("answer_losses", "'restrictive'", "RULE"):                                "the view answer_losses is not as",
		`DROP TABLE readme; CREATE VIEW readme AS ` + forEver:                             "the view readme is not as",
		replace("queries", "sql", "WHERE value = 0", "WHERE value = 1"):                   "the stored query losses is not what",
		`UPDATE queries SET sql = (SELECT sql FROM queries WHERE name = 'clues')`:         "the stored query compare is not what",
		`UPDATE queries SET sql = NULL`:                                                   "more pieces of code are wrong",
		`INSERT INTO queries VALUES ('mine', '', 'SELECT 1')`:                             "the stored query mine is not what",
		replace("readme", "text", "fetchall()", "fetchall()[1:]"):                         `the topic "in python" of readme`,
		replace("readme", "text", "FROM answer_losses", "FROM positions WHERE plain = 0"): `the topic "begin" of readme`,
		replace("readme", "text", `rule="restrictive"`, `rule="plain"`):                   `the topic "in python" of readme`,
		replace("queries", "sql", "<>", "< >"):                                            "the stored query",
		`UPDATE readme SET text = '# coding: utf-7' || char(10) || text`:                  `the topic "in python" of readme`,
		`INSERT INTO readme VALUES ('in R', 'print(1)')`:                                  `the topic "in R" of readme`,
		`UPDATE readme SET text = 'THE COMMAND' WHERE topic = 'remake'`:                   `the topic "remake" of readme`,
		replace("readme", "text", "-readonly", ""):                                        `the topic "in sqlite3" of readme`,
		replace("readme", "text", "--rules ", "--force --rules "):                         `the topic "remake" of readme`,
		`UPDATE readme SET text = hex(zeroblob(32)) WHERE topic = 'cite'`:                 `the topic "cite" of readme`,
	}
	ofProof := map[string]string{replace("readme", "text", "if not holds:", "if False:"): `the topic "proof" of readme`}
	for source, changes := range map[string]map[string]string{
		kit.Build(t, kit.Default(t)):            ofDataset,
		"../schema/testdata/format4/wythoff.db": ofDataset,
		kit.Build(t, shippedProblem(t, "queen")): {
			replace("scripts", "source", "slide(-1, -1)", "slide(-1, -2)"): "the stored script of queen is not what",
			`UPDATE scripts SET source = NULL`:                             "the stored script of queen is not what",
		},
		"../schema/testdata/format6/partial-states.db": {`CREATE VIEW answer_groups` + forged: "the view answer_groups is not as"},
		"../schema/testdata/format2/octals.db":         ofProof,
		"../schema/testdata/format3/counters.db":       ofProof,
	} {
		for change, want := range changes {
			caught(t, edited(t, source, change), change, want)
		}
	}
}
