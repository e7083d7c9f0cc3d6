package sqltext

import (
	"fmt"
	"strings"
	"testing"
)

func TestComparisonsOfAColumnWithConstants(t *testing.T) {
	for condition, want := range map[string]string{
		"a = 1 AND 'x' <> p.\"B\"":                                            "a=1 b!'x'",
		"main.p.a IS NOT (2 + 1)":                                             "a!2+1",
		"a NOT IN ('1', 2+3, :n, :text)":                                      "a!'1' a!2+3 a!7 a!'7'",
		"a >= 1 OR a BETWEEN 2 AND 3 AND 4":                                   "a<1 a<2 a<3",
		"(a) = 0 AND (1) <> ((p.b))":                                          "a=0 b!1",
		"(a, 2, c + 1) = (1 + 2, b, 3)":                                       "a=1+2 b=2",
		"(a, b) NOT IN (VALUES (1, 'x'), (2, f(3, 4))) OR (a, b) IN ((5, 6))": "a!1 b!'x' a!2 a=5 b=6",
		"f(a, b) = (1, 2) OR (a, b) < (1, 2) OR 1 IN (a) = 0 OR (a) + 1 = 2":  "",
		"(a LIKE '2+%')":                                                      "a~'2+%'",
		"CASE a WHEN 0 THEN CASE b WHEN 1 THEN 2 END WHEN 'x' THEN 3 END":     "a=0 a='x' b=1",

		"a + 1 = 2": "", "1 + a = 2": "", "a = 2+1-1": "", "a = '1' || '+2'": "", "a = 1.5": "", "f(a) = 1": "",
		"1 = f(a)": "", "f(1) = a": "", "1 = a + b": "", "a = b": "", "a << 1": "", "a IN (SELECT 1)": "", "a = :unset": "", "a = (1": "",
	} {
		var got []string
		for _, c := range first("SELECT * FROM t WHERE " + condition).Comparisons(Params{"n": int64(7), "text": "7"}) {
			format := map[bool]string{true: "%s%s%s", false: "%s%s'%s'"}[c.Constant.IsNumber]
			got = append(got, fmt.Sprintf(format, c.Column.Name, map[Test]string{Equal: "=", Unequal: "!", Order: "<", Pattern: "~"}[c.Test], c.Constant.Text))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", condition, got, want)
		}
	}
}
