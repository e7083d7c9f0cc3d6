//go:build linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"nimpass/build"
	"nimpass/internal/script"
	kit "nimpass/internal/testkit"
	"nimpass/schema"
)

// A cost is the time and the peak memory of one process.
type cost struct{ seconds, mebibytes float64 }

func measure(b *testing.B, dir string, args ...string) cost {
	p := prepare(b, dir, args...)
	p.Stdout = nil
	start := time.Now()
	if err := p.Run(); err != nil {
		b.Fatalf("%s: %v\n%s", args, err, &p.out)
	}
	// Linux counts this process's own memory too, so it keeps little.
	return cost{time.Since(start).Seconds(), float64(p.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
}

// medians takes turns among the jobs, three times, so that a slow spell of the
// machine falls on all of them.
func medians(b *testing.B, jobs ...func() cost) []cost {
	b.ReportMetric(0, "ns/op")
	seconds, memory := make([][]float64, len(jobs)), make([][]float64, len(jobs))
	for range 3 {
		for i, job := range jobs {
			c := job()
			seconds[i], memory[i] = append(seconds[i], c.seconds), append(memory[i], c.mebibytes)
		}
	}
	costs := make([]cost, len(jobs))
	for i := range costs {
		costs[i] = cost{slices.Sorted(slices.Values(seconds[i]))[1], slices.Sorted(slices.Values(memory[i]))[1]}
	}
	return costs
}

func job(b *testing.B, dir string, args ...string) func() cost {
	return func() cost { return measure(b, dir, args...) }
}

// fresh is a job that makes the file, which is first removed off the clock.
func fresh(b *testing.B, dir, file string, args ...string) func() cost {
	return func() cost {
		kit.Must(b, os.RemoveAll(filepath.Join(dir, file)))
		syscall.Sync()
		return measure(b, dir, args...)
	}
}

func building(b *testing.B, dir, file, flags string) func() cost {
	return fresh(b, dir, file, strings.Fields("nimpass build -d "+file+" "+flags)...)
}

// baseline is the C shell making the same tables, rows and indexes from a
// finished file, with no solving, checks, statistics or sync.
func baseline(b *testing.B, dir, source string) func() cost {
	objects, err := kit.Open(b, filepath.Join(dir, source)).Objects()
	kit.Must(b, err)
	script := "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; ATTACH '" + source + "' AS source; BEGIN;"
	for _, object := range objects {
		script += object.SQL + ";"
		if object.Type == "table" {
			script += fmt.Sprintf("INSERT INTO main.%s SELECT * FROM source.%[1]s WHERE 1;", object.Name)
		}
	}
	return fresh(b, dir, "baseline.db", kit.Tool(b, "sqlite3"), "-bail", "baseline.db", script+"COMMIT")
}

func report(b *testing.B, dir, file string, c cost) (positions float64) {
	path := filepath.Join(dir, file)
	info, err := os.Stat(path)
	kit.Must(b, err)
	positions = float64(kit.Open(b, path).Positions)
	spec := kit.Open(b, path).Spec
	game, err := script.Known(b.Context(), spec.Game)
	kit.Must(b, err)
	defer script.Close(game)
	estimate, err := build.Plan(path, spec.ProblemOf(game))
	kit.Must(b, err)
	b.ReportMetric(estimate.Seconds/c.seconds, "estimate/time")
	b.ReportMetric(estimate.Disk/float64(info.Size()), "estimate/size")
	b.ReportMetric(estimate.Memory/c.mebibytes/(1<<20), "estimate/memory")
	b.ReportMetric(c.seconds, "s-build")
	b.ReportMetric(c.mebibytes, "MiB-peak")
	b.ReportMetric(float64(info.Size())/positions, "bytes/position")
	return positions
}

func BenchmarkBuildAt255(b *testing.B) {
	dir := b.TempDir()
	build := building(b, dir, "nimpass.db", "--max-heap 255")
	build()
	c := medians(b, build, baseline(b, dir, "nimpass.db"), job(b, dir, "nimpass", "verify"), job(b, dir, "nimpass", "solve", "100+200+250"))
	report(b, dir, "nimpass.db", c[0])
	b.ReportMetric(c[3].seconds/c[0].seconds, "solve/build")
	b.ReportMetric(c[3].mebibytes, "MiB-solve")
	b.ReportMetric(c[1].seconds, "s-baseline")
	b.ReportMetric(c[0].seconds/c[1].seconds, "build/baseline")
	b.ReportMetric(c[2].seconds/c[0].seconds, "verify/build")
}

// Each time covers the whole command, start-up and printing included.
func BenchmarkQueriesAt255(b *testing.B) {
	dir := b.TempDir()
	building(b, dir, "nimpass.db", "--max-heap 255")()
	// 46 is the commonest value, and the board has the most options.
	for _, command := range []string{
		"query groups", "query witnesses", "query heaps 46", "query value 253+254+255", "query options 253+254+255",
		"query winning-moves 253+254+255", "query predictors", "query differences restrictive permissive --limit 10", "solve 1+2+1000",
	} {
		b.Run(strings.Fields(strings.TrimPrefix(command, "query "))[0], func(b *testing.B) {
			c := medians(b, job(b, dir, strings.Fields("nimpass "+command)...), scan(b, dir))
			b.ReportMetric(1000*c[0].seconds, "ms")
			b.ReportMetric(c[0].seconds/c[1].seconds, "time/scan")
		})
	}
}

func BenchmarkContainsAt4095(b *testing.B) {
	dir := b.TempDir()
	building(b, dir, "nimpass.db", "--max-heap 4095 --max-value 0")()
	heaps := func(contains string) func() cost {
		return job(b, dir, "nimpass", "query", "heaps", "0", "--contains", contains)
	}
	c := medians(b, scan(b, dir), heaps("40+77"), heaps("4000"))
	b.ReportMetric(c[1].seconds/c[0].seconds, "two-heaps/scan")
	b.ReportMetric(c[2].seconds/c[0].seconds, "one-heap/scan")
}

func scan(b *testing.B, dir string) func() cost {
	return job(b, dir, "nimpass", "sql", "SELECT sum(h1) FROM positions")
}

func BenchmarkBuildAt552(b *testing.B) {
	dir := b.TempDir()
	c := medians(b, building(b, dir, "255.db", "--max-heap 255"), building(b, dir, "552.db", "--max-heap 552"))
	small := c[0].seconds / report(b, dir, "255.db", c[0])
	b.ReportMetric(c[1].seconds/report(b, dir, "552.db", c[1])/small, "per-position/255")
}

func BenchmarkOtherBuilds(b *testing.B) {
	for _, c := range []struct {
		name, flags string
		positions   float64
	}{
		{"losses-16383", "--max-heap 16383 --max-value 0", 39_053_663}, // from one separate program
		{"kayles-40", "--game kayles --max-counters 40", 215_308},
		{"subtract-100000", "--game subtract:2,12,14 --heaps 1 --max-heap 100000", 100_001},
		{"half-400", "--game half --heaps 2 --max-heap 400 --rules nonempty", 80_601},
		{"nim-40-heaps", "--heaps 40 --max-heap 4", 135_751},
	} {
		b.Run(c.name, func(b *testing.B) {
			dir := b.TempDir()
			costs := medians(b, building(b, dir, "nimpass.db", c.flags), job(b, dir, "nimpass", "verify"))
			if got := report(b, dir, "nimpass.db", costs[0]); got != c.positions {
				b.Errorf("got %v positions", got)
			}
			b.ReportMetric(costs[1].seconds/costs[0].seconds, "verify/build")
		})
	}
}

// The yardstick is the largest dataset of Kayles that builds in seconds.
func BenchmarkAtlas(b *testing.B) {
	for name, flags := range map[string]string{"kayles": "kayles", "octals-2": "--octals 2", "subtractions-12": "--subtractions 12 --max-classes 0"} {
		b.Run(name, func(b *testing.B) {
			dir := b.TempDir()
			c := medians(b, building(b, dir, "40.db", "--game kayles --max-counters 40"),
				fresh(b, dir, "nimpass.db", strings.Fields("nimpass atlas "+flags)...), job(b, dir, "nimpass", "verify"))
			atlas, _ := kit.OpenFile(b, filepath.Join(dir, "nimpass.db")).About.(schema.Atlas)
			b.ReportMetric(float64(atlas.Solved), "solved")
			b.ReportMetric(c[1].seconds, "s-atlas")
			b.ReportMetric(c[1].mebibytes, "MiB-peak")
			b.ReportMetric(c[1].seconds/c[0].seconds, "atlas/build")
			b.ReportMetric(c[2].seconds/c[1].seconds, "verify/atlas")
		})
	}
}

// The yardstick is the build to 255.
func BenchmarkSheets(b *testing.B) {
	dir := b.TempDir()
	solve := func(heaps string) func() cost { return job(b, dir, "nimpass", "solve", heaps) }
	c := medians(b, building(b, dir, "255.db", "--max-heap 255"),
		fresh(b, dir, "s.db", "nimpass", "sheets", "-d", "s.db"), job(b, dir, "nimpass", "verify", "-d", "s.db"),
		fresh(b, dir, "38.db", strings.Fields("nimpass sheets --heaps 1 --max-heap 38 -d 38.db")...),
		job(b, dir, "nimpass", "verify", "-d", "38.db"),
		solve("30+1000000000000000"), solve("1000+2000+3000"), solve("56+1000000000000000"),
		solve("4000+6000"))
	for unit, value := range map[string]float64{
		"s-build": c[0].seconds, "sheets/build": c[1].seconds / c[0].seconds, "verify/sheets": c[2].seconds / c[1].seconds,
		"to-38/build": c[3].seconds / c[0].seconds, "MiB-to-38": c[3].mebibytes, "verify/to-38": c[4].seconds / c[3].seconds,
		"solve-30/build": c[5].seconds / c[0].seconds, "solve-thousands/build": c[6].seconds / c[0].seconds,
		"solve-56/build": c[7].seconds / c[0].seconds, "s-two-heaps": c[8].seconds,
	} {
		b.ReportMetric(value, unit)
	}
}

func BenchmarkScripts(b *testing.B) {
	dir := b.TempDir()
	const kayles = "def leaves(n):\n    return [(a, n - take - a) for take in (1, 2) for a in range(n - take + 1)]\n"
	kit.Must(b, os.WriteFile(filepath.Join(dir, "kayles.star"), []byte(kayles), 0o600))
	c := medians(b,
		building(b, dir, "script.db", "--game kayles.star --max-counters 40"), building(b, dir, "kayles.db", "--game kayles --max-counters 40"),
		building(b, dir, "wythoff.db", "--game wythoff --max-heap 200"), building(b, dir, "half.db", "--game half --heaps 2 --max-heap 400 --rules nonempty"))
	rows := func(file string) string {
		return sh(b, dir, "nimpass sql -f csv 'SELECT * FROM positions' -d "+file+" | cksum")
	}
	kit.Equal(b, "rows", []string{rows("script.db")}, []string{rows("kayles.db")})
	report(b, dir, "wythoff.db", c[2])
	b.ReportMetric(c[0].seconds/c[1].seconds, "script/kayles")
	b.ReportMetric(c[2].seconds/c[3].seconds, "wythoff/half")
}

// The time of a page includes the time for its pictures, fetched one after another.
func BenchmarkPagesAt255(b *testing.B) {
	dir := b.TempDir()
	building(b, dir, "nimpass.db", "--max-heap 255")()
	building(b, dir, "partial.db", "--max-heap 255 --max-value 0")()
	for _, file := range []string{"nimpass.db", "partial.db"} {
		address := serve(b, dir, "-d "+file)
		for name, path := range map[string]string{"first": "", "position": "position/253+254+255"} {
			b.Run(file+"/"+name, func(b *testing.B) {
				c := medians(b, func() cost {
					start := time.Now()
					for _, match := range regexp.MustCompile(`src="/([^"]*)"`).FindAllStringSubmatch(fetch(b, address+path), -1) {
						fetch(b, address+match[1])
					}
					return cost{seconds: time.Since(start).Seconds()}
				}, scan(b, dir))
				b.ReportMetric(1000*c[0].seconds, "ms")
				b.ReportMetric(c[0].seconds/c[1].seconds, "time/scan")
			})
		}
	}
}

func BenchmarkExport(b *testing.B) {
	dir := b.TempDir()
	building(b, dir, "nimpass.db", "--max-heap 255")()
	export := func(largest int) func() cost {
		file := fmt.Sprint(largest, ".parquet")
		return fresh(b, dir, file, "nimpass", "export", "--out", file, "--max-heap", fmt.Sprint(largest))
	}
	c := medians(b, export(255), baseline(b, dir, "nimpass.db"), export(552))
	var perPosition [2]float64
	for i, largest := range []int{255, 552} {
		path, measured := filepath.Join(dir, fmt.Sprint(largest, ".parquet")), c[2*i]
		estimate, err := build.PlanExport(path, kit.Problem(b, "nim", "restrictive,permissive", 3, largest, 0))
		kit.Must(b, err)
		info, err := os.Stat(path)
		kit.Must(b, err)
		perPosition[i] = measured.seconds / estimate.Positions
		for unit, value := range map[string]float64{
			"s": measured.seconds, "MiB": measured.mebibytes, "bytes/position": float64(info.Size()) / estimate.Positions,
			"estimate/time": estimate.Seconds / measured.seconds, "estimate/size": estimate.Disk / float64(info.Size()),
		} {
			b.ReportMetric(value, fmt.Sprint(unit, "-", largest))
		}
	}
	b.ReportMetric(c[0].seconds/c[1].seconds, "export/baseline")
	b.ReportMetric(perPosition[1]/perPosition[0], "per-position/255")
}

// Each time is divided by the time of the build to 255. The targets are 0.5 for chocolate and 0.15 for Node Kayles.
func BenchmarkStates(b *testing.B) {
	dir := b.TempDir()
	for name, source := range map[string]string{
		"lists.star": "def legal(x, y, z): return y <= z // 2\ndef options(x, y, z):\n" +
			"    return [(u, y, z) for u in range(x)] + [(x, v, z) for v in range(y)] + [(x, min(y, w // 2), w) for w in range(z)]",
		"grid.star": "KEEP = [(1 << v, ~sum([1 << u for u in range(27) if abs(u // 9 - v // 9) + abs(u % 9 - v % 9) <= 1])) for v in range(27)]\n" +
			"def options(mask): return [mask & keep for bit, keep in KEEP if mask & bit]",
	} {
		kit.Must(b, os.WriteFile(filepath.Join(dir, name), []byte(source), 0o600))
	}
	c := medians(b, building(b, dir, "nimpass.db", "--max-heap 255"), building(b, dir, "queen.db", "--game queen --max-heap 1000"),
		building(b, dir, "small.db", "--game queen --max-heap 316"), building(b, dir, "lists.db", "--game lists.star --max-heap 63"),
		job(b, dir, "nimpass", "solve", "134217727", "--game", "grid.star"),
		job(b, dir, "nimpass", "query", "winning-moves", "1000,700", "-d", "queen.db"),
		job(b, dir, "nimpass", "sql", "SELECT sum(x) FROM positions", "-d", "queen.db"))
	// Reading the files would grow this process, whose memory Linux counts in the peak of each later command.
	size := func(file string) float64 {
		info, err := os.Stat(filepath.Join(dir, file))
		kit.Must(b, err)
		return float64(info.Size())
	}
	large, small := report(b, dir, "queen.db", c[1]), 317.0*317
	lists := kit.Open(b, filepath.Join(dir, "lists.db"))
	rows := kit.Counters(kit.Rows(b, lists, `SELECT (SELECT count(*) FROM move_sets) + (SELECT count(*) FROM move_runs)`)[0])
	b.ReportMetric(c[0].seconds, "s-255")
	b.ReportMetric(c[1].seconds/c[0].seconds, "queen/255")
	b.ReportMetric(c[1].seconds/large/(c[2].seconds/small), "time-each-1000/316")
	b.ReportMetric(size("queen.db")/large/(size("small.db")/small), "size-each-1000/316")
	b.ReportMetric(c[3].seconds/c[0].seconds, "chocolate/255")
	b.ReportMetric(float64(rows)/float64(lists.Moves), "chocolate-rows/move")
	b.ReportMetric(c[4].seconds/c[0].seconds, "node-kayles/255")
	b.ReportMetric(c[5].seconds/c[6].seconds, "winning-moves/scan")
}

// Each time is divided by the time of the build to 255. The targets are 0.5 and 512 MiB for the thin board, and 3 and
// 1.5 GiB for Chomp. The memory figure is for the largest process, which is never a worker.
func BenchmarkShapesOfStates(b *testing.B) {
	dir := b.TempDir()
	c := medians(b, building(b, dir, "nimpass.db", "--max-heap 255"),
		job(b, dir, "nimpass", "solve", "10,100000", "--game", "queen"), job(b, dir, "nimpass", "solve", "1000,1000", "--game", "queen"),
		building(b, dir, "chomp.db", "--game chomp3 --start 300,0,0 --max-value 0"))
	if losses := kit.Open(b, filepath.Join(dir, "chomp.db")).Positions; losses != 15_711 { // from one separate program
		b.Errorf("Chomp has %d losses", losses)
	}
	for unit, value := range map[string]float64{
		"s-255": c[0].seconds, "thin/255": c[1].seconds / c[0].seconds, "MiB-thin": c[1].mebibytes,
		"square/255": c[2].seconds / c[0].seconds, "chomp/255": c[3].seconds / c[0].seconds, "MiB-chomp": c[3].mebibytes,
	} {
		b.ReportMetric(value, unit)
	}
}

// The target is three times the time of printing the same rows as CSV, in memory that does not grow with the rows.
func BenchmarkPictureOfSQL(b *testing.B) {
	dir := b.TempDir()
	building(b, dir, "nimpass.db", "--max-heap 255")()
	rows := func(count int) string {
		return fmt.Sprint("SELECT counters, h1 - 1.618 * h2, restrictive FROM positions LIMIT ", count)
	}
	period := func(count int) func() cost {
		const query = "WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s LIMIT %d) SELECT period(n, n = %[1]d - 1) FROM s"
		return job(b, dir, "nimpass", "sql", fmt.Sprintf(query, count))
	}
	c := medians(b, job(b, dir, "nimpass", "sql", "-f", "csv", rows(1_000_000)),
		job(b, dir, "nimpass", "plot", "sql", "--out", "a.png", rows(1_000_000)),
		job(b, dir, "nimpass", "plot", "sql", "--out", "a.png", rows(2_800_000)), period(200_000), period(2_000_000))
	// The worst case has 4,096 cells along each axis, and a text, for which the rows must be grouped.
	const fine = "SELECT value % 4096, value * 7919 % 4093, iif(value % 77, 'a', 'b') FROM generate_series(1, "
	worst := medians(b, job(b, dir, "nimpass", "sql", "-f", "csv", fine+"1000000)"),
		job(b, dir, "nimpass", "plot", "sql", "--out", "a.png", fine+"1000000)"),
		job(b, dir, "nimpass", "plot", "sql", "--out", "a.png", "--no-title", "--size", "8x6cm", fine+"4000000)"))
	b.ReportMetric(worst[1].seconds/worst[0].seconds, "fine-plot/csv")
	b.ReportMetric(worst[1].mebibytes, "fine-MiB-1M")
	b.ReportMetric(worst[2].mebibytes, "fine-MiB-4M")
	b.ReportMetric(c[1].seconds/c[0].seconds, "plot/csv")
	b.ReportMetric(c[1].mebibytes, "MiB-1.0M")
	b.ReportMetric(c[2].mebibytes, "MiB-2.8M")
	b.ReportMetric(c[4].seconds/c[3].seconds/10, "period-each-2M/200k")
}
