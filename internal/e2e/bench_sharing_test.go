//go:build linux

package e2e

import (
	"strings"
	"testing"
)

// The time of carrying is that of a build with the notes, less that of the same build without them.
func BenchmarkCarryingNotes(b *testing.B) {
	const notes = `CREATE TABLE notes (position_id INTEGER REFERENCES positions (id), note TEXT)`
	dir := folderWith(b, "build --max-heap 40")
	sh(b, dir, `cp nimpass.db noted.db; nimpass sql --write -d noted.db "`+notes+`;
		INSERT INTO notes SELECT id, 'note ' || value || ' on ' || heaps FROM generate_series(1, 82), positions LIMIT 1000000"`)
	bySQLite := func(insert string) func() cost {
		return fresh(b, dir, "copy.db", "sqlite3", "copy.db",
			`PRAGMA journal_mode = OFF; ATTACH 'noted.db' AS old; ATTACH 'plain.db' AS new; `+notes+"; "+insert)
	}
	costs := medians(b,
		building(b, dir, "plain.db", "--from nimpass.db --max-heap 60"),
		building(b, dir, "carried.db", "--from noted.db --max-heap 60"),
		bySQLite(`INSERT INTO main.notes SELECT position_id, note FROM old.notes`),
		bySQLite(`CREATE TEMP TABLE ids (old INTEGER PRIMARY KEY, new);
			INSERT INTO ids SELECT o.id, n.id FROM old.positions o JOIN new.positions n USING (heaps);
			INSERT INTO main.notes SELECT new, note FROM old.notes CROSS JOIN ids ON old = position_id`))
	carrying := costs[1].seconds - costs[0].seconds
	b.ReportMetric(carrying/costs[2].seconds, "carry/copy")
	b.ReportMetric(carrying/costs[3].seconds, "carry/copy-with-new-ids")
}

func BenchmarkAFolder(b *testing.B) {
	dir := b.TempDir()
	sh(b, dir, `printf 'N = 1\ndef leaves(heap): return range(max(0, heap - N), heap)\n' > g.star
		nimpass build --game g.star:N=1..10 -d ten && nimpass build --game g.star:N=1..1000 -d thousand`)
	ask := func(folder string) func() cost {
		return job(b, dir, append(strings.Fields("nimpass sql -f csv -d "+folder), "SELECT :n")...)
	}
	costs := medians(b, ask("ten"), ask("thousand"))
	b.ReportMetric((costs[1].seconds-costs[0].seconds)/990*1000, "ms/file")
	b.ReportMetric(costs[1].mebibytes/costs[0].mebibytes, "memory-of-1000/10")
}
