package sqltext

import (
	"slices"
	"strings"
	"testing"
)

// A script that is not complete has "…" after its statements.
var scripts = map[string][]string{
	"":                              nil,
	" ; -- only; a comment":         nil,
	"SELECT 1;SELECT\n2 -- two;\n;": {"SELECT 1;", "SELECT 2;"},
	"SELECT 1":                      {"SELECT 1;", "…"},
	"SELECT 1; /* open; ":           {"SELECT 1;", "…"},
	"SELECT 'it''s;  --', \"a;\", [b;], `;`;": {"SELECT 'it''s;  --', \"a;\", [b;], `;`;"},
	"SELECT 'open;":                             {"SELECT 'open;;", "…"},
	"SELECT\u00a0é, '\u00a0';":                  {"SELECT é, '\u00a0';"},
	"help\nSELECT 1 AS\nquit;\nExit();":         {".help", "SELECT 1 AS quit;", ".Exit"},
	".headers on\nSELECT p\n.id;\n  .mode csv;": {".headers on", "SELECT p .id;", ".mode csv"},
	"EXPLAIN QUERY PLAN CREATE TEMP TRIGGER t AFTER INSERT ON x BEGIN SELECT 1; END;": {"EXPLAIN QUERY PLAN CREATE TEMP TRIGGER t AFTER INSERT ON x BEGIN SELECT 1; END;"},
	"CREATE TEMP TRIGGER t AFTER INSERT ON x BEGIN SELECT CASE 1 WHEN 1 THEN 1 END; END; SELECT 2;": {
		"CREATE TEMP TRIGGER t AFTER INSERT ON x BEGIN SELECT CASE 1 WHEN 1 THEN 1 END; END;", "SELECT 2;",
	},
}

func TestSplit(t *testing.T) {
	for script, want := range scripts {
		statements, complete := Split(script)
		var got []string
		for _, s := range statements {
			got = append(got, s.OneLine())
		}
		if !complete {
			got = append(got, "…")
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for script := range scripts {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		statements, _ := Split(script)
		for _, s := range statements {
			// A word such as help is a command where it has a line to itself, and so may be one once it stands alone.
			command, _ := dotCommand(s.SQL)
			if again, _ := Split(s.SQL); s.Dot+command == "" && (len(again) != 1 || !slices.Equal(again[0].words, s.words)) {
				t.Errorf("%q holds %q, which splits again into %v", script, s.SQL, again)
			}
			_, _, _ = Params{}.Bind(s) // these must not panic
			_, _ = s.Check(), s.ComparedColumns()
			for _, c := range s.Columns() {
				_, _ = s.Without(c), s.TakesAsNumber(c)
				_, _ = s.Sources(c.Name)
			}
			for _, c := range s.Comparisons(nil) {
				_ = c.PicksMatches()
			}
		}
	})
}

func FuzzParams(f *testing.F) {
	for _, text := range []string{"a=1", ":b=-1.5e3", "c=1+2", "d='7'", "e='", "f=", "g=NaN", "h=0x10", "=1", "1=1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p := Params{}
		if p.Set(text) != nil {
			return
		}
		_, typed, _ := strings.Cut(text, "=")
		for name, value := range p {
			statements, _ := Split("SELECT :" + name)
			if _, isText := value.(string); !isText && !decimal.MatchString(strings.TrimSpace(typed)) || p.Check(statements, nil) != nil {
				t.Errorf("%q gives %s the value %#v", text, name, value)
			}
		}
	})
}

func TestCodeIgnoresOnlyCommentsAndLayout(t *testing.T) {
	const original = "SELECT a, ' ' FROM t WHERE a = 0"
	for sql, same := range map[string]bool{
		"-- it's\nSELECT a,' '\r\n\tFROM t /* WHERE 1 */ WHERE a=0 -- end": true,

		"SELECT a, '--\n' FROM t WHERE a = 0":       false,
		"SELECT a, '  ' FROM t WHERE a = 0":         false,
		"SELECT a, ' ' FROM t -- WHERE a = 0":       false,
		"SELECT a, ' ' FROM t --\x00\n WHERE a = 0": false,
		"SELECT a, ' ' FROM t\u00a0WHERE a = 0":     false,
	} {
		if got := Code(sql) == Code(original); got != same {
			t.Errorf("%q has the code %q", sql, Code(sql))
		}
	}
	if Code("a <> b") == Code("a < > b") {
		t.Error("a space within an operator counts as layout")
	}
}
