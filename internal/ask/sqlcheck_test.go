package ask_test

import (
	"strings"
	"testing"

	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/output"
	"nimpass/internal/script"
	"nimpass/internal/sqltext"
	kit "nimpass/internal/testkit"
	"nimpass/queries"
	"nimpass/schema"
)

// run runs a script of SQL. It returns the rows, as in "1,2 3,4", or else the refusal with its hints.
func run(t *testing.T, path, sql string) string {
	file := &ask.File{Path: path}
	defer func() { kit.Must(t, file.Close()) }()
	statements, _ := sqltext.Split(sql)
	params := sqltext.Params{"h": "2+1", "heaps": "2+5+6", "zero": int64(0), "blank": "", "all": "all"}
	var lines []string
	for _, statement := range statements {
		_, err := file.SQL(t.Context(), statement, params, func(rows output.Rows) error {
			row, err := rows.Next()
			for ; row != nil && err == nil; row, err = rows.Next() {
				var cells []string
				for _, cell := range row {
					cells = append(cells, cell.Text)
				}
				lines = append(lines, strings.Join(cells, ","))
			}
			return err
		})
		if err != nil {
			return "refused: " + file.Explain(err).String()
		}
	}
	return strings.Join(lines, " ")
}

// expect checks the rows of each script. If the expected text starts with !, the rest must be a part of the refusal.
func expect(t *testing.T, path string, cases map[string]string) {
	t.Helper()
	for sql, want := range cases {
		got := run(t, path, sql)
		part, isRefusal := strings.CutPrefix(want, "!")
		if isRefusal && (!strings.HasPrefix(got, "refused: ") || !strings.Contains(got, part)) || !isRefusal && got != want {
			t.Errorf("%s\n got %s\nwant %s", sql, got, want)
		}
	}
}

// In three heaps of at most 7, there are 120 positions. 14 are losses under restrictive, and 15 under misere.
func TestSQLThatCannotMeanWhatItSaysIsRefused(t *testing.T) {
	t.Parallel()
	path := kit.Build(t, kit.Problem(t, "nim", "restrictive,misere,misere_restrictive", 3, 7, 0))
	kit.Edit(t, path, `CREATE TABLE mine (heaps, misere, rule); INSERT INTO mine VALUES (3, 0, 'x'), ('2+1', 1, 'y');
		CREATE VIEW saved AS SELECT heaps AS board FROM positions`)
	const count, mex = "SELECT count(*) FROM positions p WHERE ", "SELECT mex(to_value) FROM options WHERE "
	const losses = "!misere = 'loss' for the losses"
	expect(t, path, map[string]string{
		count + "heaps = 1+2":                                "!try: heaps = '1+2'",
		count + "'2+1' = p.HEAPS":                            "!try: p.HEAPS = '1+2'",
		count + `"heaps" IN ('3', 5 + 4)`:                    `!try: "heaps" = '4+5'`,
		count + "heaps <> '1 + 2'":                           "!try: heaps <> '1+2'",
		count + "heaps LIKE '2+1'":                           "!'1+2'",
		count + "heaps = :h":                                 "!try: -p h=1+2 (at the prompt or in a file of SQL: .param h=1+2)",
		count + "heaps = 'x'":                                "!heaps holds positions",
		count + "heaps > 5":                                  "!10 comes before 9",
		count + "heaps > '5'":                                "!10 comes before 9",
		count + "heaps BETWEEN '2' AND '11'":                 "!10 comes before 9",
		count + "heaps > '7+' AND heaps < '7,'":              "2",
		count + "heaps < (SELECT max(heaps) FROM positions)": "119",
		"SELECT count(*) FROM positions a, positions b WHERE a.heaps < b.heaps": "7140",
		count + "heaps = '1+9'":              "!try: nimpass solve 1+9",
		count + "heaps = '1+2' OR heaps = 3": "2",
		count + "heaps <> '1+9'":             "120",
		count + "heaps LIKE '7+%'":           "2",
		count + "heaps = :blank":             "0",

		count + "misere = 0":                            losses,
		count + "(misere) = 0":                          losses,
		count + "(plain) = (misere)":                    "!never equal",
		count + "(heaps, plain) = (1+2, 3)":             "!try: heaps = '1+2'",
		count + "(heaps, plain) IN (VALUES ('1+2', 3))": "1",
		count + "misere > :zero":                        losses,
		count + "misere = 'lose'":                       losses,
		count + "misere IS FALSE":                       losses,
		count + "NOT misere":                            losses,
		count + "h1 > 0 AND (misere)":                   losses,
		count + "CASE misere WHEN 0 THEN 1 END":         losses,
		count + "CASE WHEN misere THEN 1 END":           losses,
		"SELECT sum(misere) FROM positions":             losses,
		"SELECT 1 + misere FROM positions":              losses,
		count + "plain <> misere":                       "!(misere = 'loss') = (plain = 0)",
		count + "restrictive = 'loss'":                  "!restrictive = 0 for the losses",
		count + "misere = 'loss'":                       "15",
		count + "NOT misere = 'win'":                    "15",
		count + "+misere = 'loss'":                      "15",
		count + "misere || '!' LIKE 'L%'":               "15",
		count + "NOT restrictive":                       "14",
		count + "restrictive = '0'":                     "14",
		count + "CASE misere WHEN misere THEN 1 END":    "120",
		count + "misere IN (SELECT misere FROM mine)":   "0",

		"SELECT heap_count AS heaps, count(*) FROM positions GROUP BY heap_count HAVING heaps > 2": "!not as the alias",
		"SELECT misere = 'win' AS misere FROM positions WHERE NOT misere":                          "!try: another name for the alias",
		"SELECT heaps AS heaps FROM positions WHERE heaps > 2":                                     "!refused: heaps is text",

		mex + "heaps = '1+9' AND rule = 'restrictive'":   "!1+9 is outside this dataset",
		mex + "heaps = '2+5+6' AND rule = 'misere'":      "!to_outcome = 'loss'",
		mex + "heaps = '2+5+6' AND rule = 'nonempty'":    "!rule is never 'nonempty' in this file",
		mex + "heaps = '2+5+6' AND rule = 'Restrictive'": "!try: rule = 'restrictive'",
		mex + "heaps = '2+5+6' AND kind = 'moves'":       "!one of 'move', 'pass'",
		mex + "heaps = '2+5+6' AND rule = 'restrictive'": "10",

		"SELECT count(*) FROM position_values WHERE rule = 'misere' AND value = 0":    "!outcome = 'loss'",
		"SELECT count(*) FROM positions_by_value WHERE rule = 'misere' AND value = 0": "15",
		"SELECT count(*) FROM position_values a JOIN position_values b USING (position_id) " +
			"WHERE a.rule = 'misere' AND b.rule = lower('RESTRICTIVE') AND b.value = 0": "14",
	})
	// The column is nimpass's, although the statement reaches it in a roundabout way.
	for _, sql := range []string{
		"WITH t AS (SELECT * FROM positions) SELECT count(*) FROM t WHERE heaps = 1+2",
		"SELECT count(*) FROM (SELECT heaps, misere FROM positions) WHERE NOT misere",
		"CREATE TEMP VIEW v AS SELECT * FROM positions WHERE heaps = 1+2",
		"SELECT heaps AS h FROM positions WHERE h = 1+2",
		"WITH t AS (SELECT p.heaps board FROM positions p) SELECT * FROM t WHERE board = 1+2",
		"WITH t(n, heaps) AS (SELECT max(h1, 1), heaps FROM positions) SELECT * FROM t WHERE heaps = 1+2",
		"SELECT count(*) FROM (SELECT m AS n FROM (SELECT misere AS m FROM positions)) WHERE NOT n",
		"CREATE TEMP VIEW v(b) AS SELECT heaps FROM positions; CREATE TEMP VIEW w AS SELECT b AS c FROM v; " +
			"SELECT * FROM w WHERE c = 1+2",
		"CREATE TEMP VIEW v AS SELECT * FROM options; SELECT mex(to_value) FROM v WHERE heaps = '2+1'",
		"SELECT * FROM saved WHERE board = 1+2",
		"CREATE TEMP TABLE t AS SELECT * FROM positions WHERE NOT misere",
		"SELECT count(*) FROM mine m, positions p WHERE m.heaps = '2+1' AND p.heaps = '2+1'",
		"ATTACH '" + path + "' AS o; SELECT count(*) FROM o.positions WHERE heaps = '2+1'",
	} {
		expect(t, path, map[string]string{sql: "! = '"})
	}
	// The column is the user's.
	expect(t, path, map[string]string{
		"SELECT count(*) FROM mine WHERE heaps = 1+2 OR heaps = '2+1' OR rule = 'z'":                                   "2",
		"SELECT count(*) FROM mine m, positions p WHERE NOT m.misere AND p.misere = 'loss'":                            "15",
		"SELECT count(*) FROM (SELECT misere = 'win' AS misere FROM positions) WHERE misere = 0":                       "15",
		"SELECT count(*) FROM (SELECT (misere = 'win') misere FROM positions) WHERE NOT misere":                        "15",
		"WITH t(heaps) AS (SELECT length(heaps) FROM positions) SELECT count(*) FROM t WHERE heaps = 1+2":              "28",
		"SELECT count(*) FROM (SELECT counters AS heaps FROM positions WHERE heaps <> '') WHERE heaps = 1+2":           "3",
		"WITH t(heaps, n) AS (SELECT counters, heaps FROM positions) SELECT count(*) FROM t WHERE heaps = 1+2":         "3",
		"WITH t(n, h) AS (SELECT *, heaps FROM (SELECT heaps FROM mine)) SELECT count(*) FROM t WHERE h = 1+2":         "1",
		"SELECT count(*) FROM (SELECT heaps AS h FROM positions UNION SELECT 3) WHERE h = 1+2":                         "1",
		"SELECT count(*) FROM (SELECT heaps AS h FROM positions) a, (SELECT NULL AS h) b WHERE b.h = 1+2":              "0",
		"SELECT count(*) FROM (SELECT heaps AS h FROM positions) a, (SELECT heaps AS h FROM mine) b WHERE b.h = 1+2":   "120",
		"SELECT count(*) FROM (SELECT rule COLLATE NOCASE FROM position_values) WHERE rule = 'Plain'":                  "120",
		"CREATE TEMP VIEW v AS SELECT length(heaps) AS heaps FROM positions; SELECT count(*) FROM v WHERE heaps = 1+2": "28",
		"CREATE TEMP VIEW v AS SELECT * FROM mine; SELECT count(*) FROM v WHERE heaps = 1+2":                           "1",
		"SELECT count(*) FROM (SELECT counters AS 'heaps' FROM positions WHERE heaps <> '') WHERE heaps = 1+2":         "3",
		"CREATE TEMP TABLE positions AS SELECT 3 AS heaps; " + count + "heaps = 1+2":                                   "1",
		"CREATE TEMP TABLE t (heaps); UPDATE t SET heaps = 1+2 WHERE (SELECT max(heaps) FROM positions)":               "",
	})
}

func TestRightSQLIsNotRefused(t *testing.T) {
	t.Parallel()
	const count, values = "SELECT count(*) FROM positions WHERE ", "SELECT count(*) FROM position_values WHERE "
	const misere, lacking = values + "rule = 'misere' AND ", "!rule is never 'nonempty'"
	expect(t, kit.Build(t, kit.Problem(t, "nim", "restrictive,misere", 3, 7, 0)), map[string]string{
		values + "rule = 'Plain' COLLATE NOCASE": "120",
		values + "'Plain' = rule COLLATE NOCASE": "120",
		values + "rule COLLATE NOCASE = 'Plain'": "120",

		misere + "(value = 0 OR outcome = 'loss')":         "15",
		misere + "coalesce(value = 0, outcome = 'loss')":   "15",
		misere + "(value IS NULL OR value = 0)":            "120",
		values + "rule = 'misere' OR value = 0":            "149",
		values + "NOT rule = 'misere' AND value = 0":       "29",
		misere + "(value = 0 OR value = 1)":                "!only wins and losses",
		misere + "(value = 0) AND (outcome = 'loss' OR 1)": "!only wins and losses",

		"SELECT DISTINCT CASE rule WHEN 'nonempty' THEN 'M' ELSE 'N' END FROM position_values": "N",
		"SELECT DISTINCT iif(rule = 'nonempty', 'M', 'N') FROM position_values":                "N",
		"SELECT DISTINCT CASE WHEN heaps = '1+9' THEN 'M' ELSE 'N' END FROM positions":         "N",
		"SELECT DISTINCT CASE rule WHEN 'Plain' THEN 'M' ELSE 'N' END FROM position_values":    "!rule = 'plain'",
		"SELECT max(CASE rule WHEN 'nonempty' THEN value END) FROM position_values":            lacking,
		"SELECT count(*) FILTER (WHERE rule = 'nonempty') FROM position_values":                lacking,
		values + "NOT (heap_count >= 0 AND rule = 'nonempty')":                                 "360",
		values + "NOT heap_count AND rule = 'nonempty'":                                        lacking,
		"SELECT count(*) FROM value_groups WHERE rule = 'misere'":                              "!value_groups has no rows for it",
		"SELECT sum(positions) FROM value_groups WHERE rule <> 'misere'":                       "240",
		values + "NOT rule <> 'nonempty'":                                                      lacking,

		count + "(:all = 'all' OR heaps = :all)":                    "120",
		count + "heaps = :all OR 'all' = :all":                      "120",
		count + "CASE :all WHEN 'all' THEN 1 ELSE heaps = :all END": "120",
		count + "(:h = 'all' OR heaps = :h)":                        "!-p h=1+2",
	})
}

func TestSQLIsRefusedWhereAPartialFileHasNoRows(t *testing.T) {
	t.Parallel()
	path := kit.Build(t, kit.Capped(kit.Problem(t, "nim", "restrictive", 3, 7, 0), 0))
	kit.Edit(t, path, `CREATE VIEW mine AS SELECT to_id FROM moves`)
	winning, _ := queries.FindFor(schema.Meta{}, "winning-moves")
	groups, _ := queries.FindFor(schema.Meta{}, "groups")
	const whole = "!try: nimpass build --game nim --rules restrictive --heaps 3 --max-heap 7"
	expect(t, path, map[string]string{
		"SELECT mex(to_value) FROM options WHERE heaps = :heaps AND rule = 'restrictive'": "!so options is empty",
		"SELECT count(*) FROM options":                                                                      whole,
		"SELECT count(*) FROM MOVES":                                                                        whole,
		"SELECT 1 FROM main.value_groups":                                                                   whole,
		"SELECT * FROM mine":                                                                                whole,
		"SELECT count(*) FROM position_values WHERE rule = 'plain'":                                         "!rule is never 'plain'",
		"SELECT count(*) FROM positions WHERE heaps = '1+9'":                                                "!outside this dataset",
		"SELECT count(*) FROM positions WHERE heaps = :heaps":                                               "0",
		"SELECT count(*) FROM positions WHERE restrictive = 3":                                              whole,
		"SELECT count(*) FROM positions WHERE 0 < restrictive":                                              whole,
		"SELECT count(*) FROM positions WHERE restrictive BETWEEN 1 AND 3":                                  whole,
		"SELECT count(*) FROM positions_by_value WHERE value IN (0, 1)":                                     "!so value is never above 0",
		"SELECT count(*) FROM positions WHERE restrictive BETWEEN 0 AND 3":                                  "14",
		"SELECT count(*) FROM positions WHERE restrictive NOT BETWEEN 1 AND 3":                              "14",
		"SELECT count(*) FROM positions WHERE restrictive <> 3 AND NOT restrictive > 0 AND 5 > restrictive": "14",
		"SELECT count(*) FROM positions WHERE plain = 3 AND heaps = '1+2'":                                  "1",
		"SELECT count(*) FROM answer_losses":                                                                "14",
		"WITH options AS (SELECT id FROM positions) SELECT count(*) FROM options":                           "14",
		"CREATE TEMP TABLE moves AS SELECT 1; SELECT count(*) FROM moves":                                   "1",
	})
	// The SQL of a shipped query is answered or refused as that query is.
	expect(t, path, map[string]string{
		winning.SQL: run(t, kit.Build(t, kit.Default(t)), winning.SQL),
		groups.SQL:  "!groups needs the other positions too",
	})
	expect(t, kit.Build(t, kit.Default(t)), map[string]string{
		"ATTACH '" + path + "' AS o; SELECT count(*) FROM o.moves": "!so moves is empty",
		"ATTACH '" + path + "' AS o; SELECT count(*) FROM moves":   "1008",
	})
}

func TestSQLIsCheckedInEveryKindOfFile(t *testing.T) {
	t.Parallel()
	chocolate, err := script.Known(t.Context(), "chocolate")
	kit.Must(t, err)
	defer script.Close(chocolate)
	states := engine.Problem{Game: chocolate, Rules: []string{"restrictive"}, Box: []int{2, 1, 3}}
	const value = "SELECT restrictive FROM positions WHERE heaps = "
	expect(t, kit.Build(t, states), map[string]string{
		value + "'(2, 1, 3)'": "2", value + "'2,1,3'": "!heaps = '(2, 1, 3)'", value + "'(9, 0, 0)'": "!outside this dataset",
		value + "'(0, 1, 0)'": "!not a legal state", value + "'2,1'": "!a number for each",
	})
	expect(t, kit.Build(t, kit.Capped(states, 0)), map[string]string{
		value + "'(2, 1, 3)'": "", value + "'(9, 0, 0)'": "!cannot tell",
	})
	const classes = "SELECT classes FROM games WHERE "
	expect(t, kit.Atlas(t, schema.DefaultAtlas("kayles")), map[string]string{
		classes + "game = 'kayles'": "40", classes + "game = '0.77'": "!try: game = 'kayles'",
		classes + "rule = 'plain'": "!one of 'restrictive'", classes + "game <> 'nim'": "40",
		"SELECT value FROM classes WHERE heaps = '27+5+2'": "!'2+5+27'", "SELECT value FROM classes WHERE heaps = '2+5+27'": "15",
	})
	expect(t, kit.Sheets(t, engine.Bounds{Heaps: 2, MaxHeap: 2}), map[string]string{
		"SELECT period FROM sheets WHERE fixed = 1+1": "!fixed = '1+1'", "SELECT period FROM sheets WHERE fixed = 2": "4",
		"SELECT * FROM sheets WHERE fixed = '99'":         "!needs the sheet of 99",
		"SELECT * FROM sheet_values WHERE fixed = '3'":    "!try: nimpass sheets",
		"SELECT count(*) FROM sheets WHERE fixed <> '99'": "6",
	})
}

func TestTheAddedFunctionsAndDates(t *testing.T) {
	t.Parallel()
	path := kit.Build(t, kit.Default(t))
	const dates = "2026-01-02T03:04:05Z,2026-01-02 00:00:00,2026-01-02 03:04:05.500+00:00"
	kit.Edit(t, path, "CREATE TABLE log (a DATETIME, b date, c TIMESTAMP); INSERT INTO log VALUES ('"+
		strings.ReplaceAll(dates, ",", "', '")+"')")
	expect(t, path, map[string]string{
		"SELECT * FROM log": dates,

		"SELECT xor(size) FROM position_heaps JOIN positions ON id = position_id WHERE heaps = '1+2+3' GROUP BY id": "0",
		"SELECT count(*), sum(x = nim_sum) FROM (SELECT xor(size * (copies % 2)) AS x, nim_sum " +
			"FROM positions LEFT JOIN position_heaps ON id = position_id GROUP BY id)": "120,120",
		"SELECT xor(value) OVER (ROWS 1 PRECEDING) FROM generate_series(1, 4)": "1 3 1 7",
		"SELECT xor(1, 2), xor(1, 2, 3), xor(1, NULL)":                         "3,0,",

		"SELECT a.value, b.value FROM generate_series(1, a.value) b, generate_series(1, 2) a ORDER BY 1, 2": "1,1 2,1 2,2",
		"SELECT * FROM generate_series WHERE start = 1 AND stop = 2":                                        "1 2",
		"CREATE TEMP TABLE generate_series AS SELECT 7; SELECT * FROM generate_series":                      "7",
		"CREATE TEMP VIEW v AS SELECT * FROM generate_series(0, 2); SELECT sum(value) FROM v":               "3",
	})
	for arguments, want := range map[string]string{
		"(1, 7, 3)": "1 4 7", "(3, 1)": "", "(3, 1, -1)": "3 2 1", "(1, 2, 0)": "1 2", "(5) LIMIT 2": "5 6", "(1, NULL)": "",
		"()": "!needs its first number", "(1, 'x')": "!needs whole numbers",
		"(1, 9) WHERE value % 4 = 0 ORDER BY value DESC": "8 4",
		"(9223372036854775806, 9223372036854775807, 5)":  "9223372036854775806",
	} {
		expect(t, path, map[string]string{"SELECT value FROM generate_series" + arguments: want})
	}
}
