package sqltext_test

import (
	"os/exec"
	"strings"
	"testing"

	"nimpass/internal/sqltext"
	kit "nimpass/internal/testkit"
)

// definitions maps CREATE statements to the newer syntax in them. SQLite 3.25 is the judge, in the second test.
var definitions = map[string]string{
	`CREATE TABLE u (a INT) STRICT`:                                                  "STRICT",
	`CREATE TABLE u (a INT PRIMARY KEY) WITHOUT ROWID, STRICT`:                       "STRICT",
	`CREATE TABLE u (a, b INT AS (a + 1))`:                                           "generated",
	`CREATE VIEW v AS SELECT a FROM t ORDER BY a NULLS LAST`:                         "NULLS",
	`CREATE VIEW v AS WITH w AS MATERIALIZED (SELECT 1) SELECT * FROM w`:             "MATERIALIZED",
	`CREATE VIEW v AS SELECT a IS NOT DISTINCT FROM 1 FROM t`:                        "DISTINCT FROM",
	`CREATE VIEW v AS SELECT * FROM t FULL JOIN t AS s USING (a)`:                    "FULL JOIN",
	`CREATE VIEW v AS SELECT a ->> 'x' FROM t`:                                       "->",
	`CREATE VIEW v AS SELECT 1_000`:                                                  "_",
	`CREATE VIEW v AS SELECT count(*) FILTER (WHERE a) FROM t`:                       "FILTER",
	`CREATE VIEW v AS SELECT group_concat(a ORDER BY a) FROM t`:                      "ORDER BY",
	`CREATE VIEW v AS SELECT sum(a) OVER (ORDER BY a GROUPS 1 PRECEDING) FROM t`:     "GROUPS",
	`CREATE VIEW v AS SELECT sum(a) OVER (ORDER BY a RANGE 1 PRECEDING) FROM t`:      "RANGE",
	`CREATE VIEW v AS SELECT sum(a) OVER (ROWS 1 PRECEDING EXCLUDE TIES) FROM t`:     "EXCLUDE",
	`CREATE TRIGGER r AFTER INSERT ON t BEGIN UPDATE t SET a = s.a FROM t AS s; END`: "UPDATE",

	`CREATE TABLE u (strict, "nulls first", note DEFAULT 'a -> b', h_1 CHECK (CAST(h_1 AS INT)))`:                "",
	`CREATE TABLE u AS SELECT a AS groups FROM t ORDER BY a`:                                                     "",
	`CREATE VIEW v AS WITH w AS (SELECT DISTINCT a FROM t ORDER BY a) SELECT a - 1 > 0 FROM w`:                   "",
	`CREATE VIEW v AS SELECT count(*) FILTER (WHERE a) OVER (PARTITION BY a ORDER BY a ROWS 1 PRECEDING) FROM t`: "",
	`CREATE VIEW v AS SELECT sum(a) OVER (ORDER BY a RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) FROM t`:  "",
	`CREATE TRIGGER r AFTER UPDATE ON t BEGIN UPDATE t SET a = (SELECT 1 FROM t); DELETE FROM t; END`:            "",
}

func TestNewerSyntaxIsNamed(t *testing.T) {
	for definition, want := range definitions {
		statements, _ := sqltext.Split(definition)
		if got := statements[0].NewerSyntax(); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", definition, got, want)
		}
	}
}

func TestNewerSyntaxIsWhatTheOldestSQLiteRefuses(t *testing.T) {
	oldest := kit.Tool(t, "sqlite3-3.25")
	for definition, syntax := range definitions {
		out, err := exec.CommandContext(t.Context(), oldest, ":memory:", "CREATE TABLE t (a); "+definition).CombinedOutput()
		if (err == nil) != (syntax == "") {
			t.Errorf("%s: %v %s", definition, err, out)
		}
	}
}
