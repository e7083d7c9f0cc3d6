//go:build linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	kit "nimpass/internal/testkit"
)

// reportScaling reports how many times as long a command takes at ten times the size. The target is at most 15.
func reportScaling(b *testing.B, size int, command func(size int) func() cost) {
	c := medians(b, command(size), command(10*size))
	b.ReportMetric(c[1].seconds, "s-large")
	b.ReportMetric(c[1].seconds/c[0].seconds, "large/small")
}

// The smaller size is large enough for start-up not to hide a quadratic time.
func BenchmarkScalingOfSlides(b *testing.B) {
	for _, c := range []struct{ name, position, options string }{
		{"from-halfway", "%d", "(x): return [slide(-1), slide(-1, start=x // 2)]"},
		{"upper-half", "%d", "(x): return [slide(-1), slide(-1, most=x // 2)]"},
		{"parallel", "%d,2", "(x, y): return [slide(-1, 0), slide(0, -1)] + " +
			"([slide(-1, 0, start=(x // 2, y - 1))] if y else [])"},
		{"apart", "%d", "(x): return [slide(-1, most=x // 4 + 1), slide(-1, start=x // 2, most=x // 4 + 1)]"},
		{"many", "%d", "(x): return [slide(-1, start=x * k // 24) for k in range(1, 25)]"},
		{"jumping", "%d", "(x): return [slide(-1), slide(-1, start=x * x * 7919 % 1000003 % (x + 1))]"},
		{"interleaved", "%d", "(x): return [slide(-2), slide(-2, start=max(0, x - 1)), slide(-1, most=1)]"},
	} {
		b.Run(c.name, func(b *testing.B) {
			dir := b.TempDir()
			kit.Must(b, os.WriteFile(filepath.Join(dir, "game.star"), []byte("def options"+c.options), 0o600))
			reportScaling(b, 20_000, func(size int) func() cost {
				return job(b, dir, "nimpass", "solve", fmt.Sprintf(c.position, size), "--game", "game.star")
			})
		})
	}
}

// In the moving frames, the frame grows with the number of rows.
func BenchmarkScalingOfWindowFunctions(b *testing.B) {
	const moving = "OVER (ORDER BY n ROWS %[1]d / 4 PRECEDING)"
	for _, c := range []struct{ name, expression string }{
		{"running-mex", "mex(n) OVER (ORDER BY n)"},
		{"moving-mex", "mex(n %% (%[1]d / 4)) " + moving},
		{"running-period", "period(n, n %% 7 + (n %% 1000 = 0)) OVER (ORDER BY n)"},
		{"moving-period", "period(n, n %% 7 + (n %% 1000 = 0)) " + moving},
	} {
		b.Run(c.name, func(b *testing.B) {
			dir := b.TempDir()
			building(b, dir, "nimpass.db", "")()
			query := "WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s LIMIT %[1]d) " +
				"SELECT max(x) FROM (SELECT " + c.expression + " AS x FROM s)"
			reportScaling(b, 50_000, func(size int) func() cost {
				return job(b, dir, "nimpass", "sql", fmt.Sprintf(query, size))
			})
		})
	}
}
