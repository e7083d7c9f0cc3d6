package sqltext

import (
	"fmt"
	"strings"
	"testing"
)

func first(sql string) Statement {
	statements, _ := Split(sql)
	return statements[0]
}

func TestTypographicSigns(t *testing.T) {
	for sql, sign := range map[string]string{
		"SELECT restrictive −1": "U+2212", "SELECT h1–h2": "U+2013", "SELECT 1 WHERE heaps = ‘1+2’": "U+2018", "SELECT “heaps”": "U+201C",
		"SELECT '1+2’;": "U+2019", "SELECT h1 ×2": "U+00D7", "SELECT h1 ≠ 2": "U+2260",
		"SELECT '−1 ’', \"a–b\", [∗] AS größe, 1 AS a×b -- it’s\n/* — */": "",
	} {
		if err := first(sql).Check(); (err == nil) != (sign == "") || !strings.Contains(fmt.Sprint(err), sign) {
			t.Errorf("%s: got %v, want %s", sql, err, sign)
		}
	}
}

func TestAttachTakesURIs(t *testing.T) {
	for typed, want := range map[string]string{
		"file:///C:/My%20Files/a.db": "C:/My Files/a.db", "file:C:/a.db?mode=ro": "C:/a.db", `C:\a.db`: `C:\a.db`, "file:///data/a.db": "/data/a.db",
	} {
		if path, name, err := first("ATTACH '" + typed + "' AS a").Attachment(nil); path != want || name != "a" || err != nil {
			t.Errorf("%s: got %s, %s, %v", typed, path, name, err)
		}
	}
}
