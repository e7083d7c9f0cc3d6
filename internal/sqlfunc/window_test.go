package sqlfunc

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"
)

// column runs a query over the table t (n, value), where n counts the values from 7, and returns the result's column.
func column(t *testing.T, values []int64, expression string) (cells []string, err error) {
	db := sqlx.MustOpen("sqlite", ":memory:")
	t.Cleanup(func() { _ = db.Close() }) // The database is empty.
	query := "WITH t (n, value) AS (SELECT key + 7, value FROM json_each(?)) " +
		"SELECT " + expression + " FROM t ORDER BY n"
	err = db.Select(&cells, query, strings.ReplaceAll(fmt.Sprint(values), " ", ","))
	return cells, err
}

// frames maps a window to how many rows of a smaller and of a larger n its frame has, at the most.
var frames = map[string]struct{ before, after int }{
	"ORDER BY n": {1000, 0},
	"ORDER BY n ROWS BETWEEN 100 PRECEDING AND CURRENT ROW":                   {100, 0},
	"ORDER BY n ROWS BETWEEN 2 PRECEDING AND 30 FOLLOWING":                    {2, 30},
	"ORDER BY n ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING":             {0, 1000},
	"ORDER BY n ROWS CURRENT ROW":                                             {0, 0},
	"ORDER BY n DESC":                                                         {0, 1000},
	"ORDER BY n DESC ROWS 40 PRECEDING":                                       {0, 40},
	"ORDER BY value ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING": {1000, 1000},
}

// checkFrames compares an expression over the window w with its definition, for each of the frames. The definition is
// given the values in a frame, and the n of the first of them.
func checkFrames(t *testing.T, values []int64, expression string, definition func(frame []int64, first int) string) {
	t.Helper()
	for window, f := range frames {
		cells, err := column(t, values, strings.ReplaceAll(expression, "OVER w", "OVER ("+window+")"))
		if err != nil || len(cells) != len(values) {
			t.Fatalf("%s gives %d rows and the error %v", window, len(cells), err)
		}
		for i, got := range cells {
			from := max(0, i-f.before)
			frame := values[from:min(len(values), i+f.after+1)]
			if want := definition(frame, from+7); got != want {
				t.Fatalf("%s gives %s for %v, and should give %s", window, got, frame, want)
			}
		}
	}
}

func TestMexOverAWindowAgreesWithTheDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(37, 6))
	for round := range 9 {
		values, modulus := make([]int64, 300), []int64{20, 70, 300}[round%3]
		for i, shuffled := range r.Perm(len(values)) {
			values[i] = int64([]int{i, len(values) - 1 - i, shuffled}[round/3]) % modulus
			if r.IntN(100) == 0 {
				values[i] = []int64{-1, -2, 1e15, 200}[r.IntN(4)]
			}
		}
		checkFrames(t, values, "mex(nullif(value, -2)) OVER w", func(frame []int64, _ int) string {
			var least int64
			for slices.Contains(frame, least) {
				least++
			}
			return fmt.Sprint(least)
		})
	}
}

func TestPatternsOverAWindowAgreeWithTheDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(37, 7))
	for range 4 {
		values, period, saltus := make([]int64, 130), 1+r.IntN(12), r.Int64N(3)
		for n := range values {
			values[n] = r.Int64N(3)
			if n >= period && r.IntN(60) > 0 {
				values[n] = values[n-period] + saltus
			}
		}
		const expression = "concat_ws(' ', " +
			"period(n, value) OVER w, preperiod(n, value) OVER w, saltus(n, value) OVER w)"
		checkFrames(t, values, expression, func(frame []int64, first int) string {
			p, found := patternByDefinition(frame)
			if !found {
				return ""
			}
			return fmt.Sprint(p.period, p.preperiod+int64(first), p.saltus)
		})
	}
}

func TestOnlyALargeFrameThatChangesMustBeInOrder(t *testing.T) {
	values := make([]int64, largestUnsortedFrame+10)
	for window, refusal := range map[string]string{
		"ORDER BY n": "", "ORDER BY n ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING": "",
		"ORDER BY n DESC ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING": "",
		"ORDER BY n DESC": "in rising order of n once a frame has more than 5,000 rows",
		"ORDER BY n % 2":  "there is no row for n = 9",
	} {
		cells, err := column(t, values, "ifnull(period(n, value) OVER ("+window+"), 0)")
		if refusal == "" && (err != nil || cells[100] != "1") ||
			refusal != "" && !strings.Contains(fmt.Sprint(err), refusal) {
			t.Errorf("%s: the error is %v", window, err)
		}
	}
}
