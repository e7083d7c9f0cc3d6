//go:build unix

package e2e

import (
	"bufio"
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"nimpass/internal/plot"
	kit "nimpass/internal/testkit"
	"nimpass/queries"
	"nimpass/schema"
)

var corruptions = flag.Int("corruptions", kit.Rounds(150), "how many corrupted files to try")

// corrupt damages a copy of a file in one of the ways that disks and transfers do.
func corrupt(r *rand.Rand, file []byte) []byte {
	const page = 4096
	data := bytes.Clone(file)
	at := r.IntN(len(data))
	for data[at] == 0 { // free space, where most changes change nothing
		at = r.IntN(len(data))
	}
	switch start := at / page * page; r.IntN(8) {
	case 0:
		return data[:at]
	case 1:
		data[r.IntN(100)] = byte(r.Uint32()) // the file's header
	case 2:
		data[start+r.IntN(24)] = byte(r.Uint32()) // a page's header
	case 3:
		copy(data[start:start+page], file[r.IntN(len(file)/page)*page:])
	case 4:
		clear(data[at:min(at+r.IntN(600), len(data))])
	case 5:
		for range 1 + r.IntN(20) {
			data[start+r.IntN(page)] = byte(r.Uint32())
		}
	default:
		data[at] ^= 1 << r.IntN(8)
	}
	return data
}

// misedit does what a slip in SQL might: it gives a column an absurd value in some rows, or deletes those.
func misedit(t *testing.T, r *rand.Rand, source, path string) string {
	columns := kit.Rows(t, kit.OpenFile(t, source), `SELECT m.name, c.name, c.pk > 0 AND c.type = 'INTEGER'
		FROM sqlite_master m, pragma_table_info(m.name) c
		WHERE m.type = 'table' AND m.name NOT IN ('readme', 'queries') AND m.name NOT GLOB 'sqlite*' ORDER BY 1, 2`)
	picked := strings.Split(pickOne(r, columns...), "|")
	table, column, isKey := picked[0], picked[1], picked[2] == "1"
	rows := pickOne(r, "1", fmt.Sprintf("%q = (SELECT max(%[1]q) FROM %s)", column, table),
		fmt.Sprintf("%q = (SELECT %[1]q FROM %s LIMIT 1 OFFSET %d)", column, table, r.IntN(12)))
	edit := fmt.Sprintf("DELETE FROM %s WHERE %s", table, rows)
	if r.IntN(8) > 0 {
		absurd := pickOne(r, "0", "-1", "1000000000", "9223372036854775807", "-9223372036854775808", "NULL", "'x'", "1.5")
		if isKey { // SQLite lets only a whole number be a row's id.
			absurd = pickOne(r, "-1", "1000000000", "9223372036854775807")
		}
		edit = fmt.Sprintf("UPDATE OR IGNORE %s SET %q = %s WHERE %s", table, column, absurd, rows)
	}
	kit.Must(t, os.WriteFile(path, kit.Read(t, source), 0o600))
	kit.Edit(t, path, "PRAGMA ignore_check_constraints = 1; "+edit)
	return edit
}

// readers returns a use of each command that reads a file, but for verify and serve. The first is a shipped query.
func readers(t *testing.T, r *rand.Rand, source, out string) [][]string {
	arguments := map[queries.Kind]string{queries.Value: "0", queries.Position: "1+2", queries.Rule: "restrictive"}
	about := kit.OpenFile(t, source).About
	if meta, _ := about.(schema.Meta); meta.Coordinates != nil {
		arguments[queries.Position] = strings.Repeat("1,", len(meta.Coordinates)-1) + "2"
	}
	q := pickOne(r, queries.For(about)...)
	query := []string{"query", q.Name}
	for _, p := range q.Params {
		if p.Required {
			query = append(query, arguments[p.Kind])
		}
	}
	picture := "sequence"
	if _, isDataset := about.(schema.Meta); isDataset {
		picture = plot.Pictures()[r.IntN(len(plot.Pictures()))].Name
	}
	return [][]string{
		query, {"info"}, {"games"}, {"sql", ".schema\nSELECT * FROM dataset"}, {"datasette"},
		{"plot", picture, "--out", out + ".svg"}, {"report", "--out", out + ".html"}, {"export", "--force", "--out", out + ".parquet"},
	}
}

// browse asks a server of the file for each sort of page. Any answer will do but a cut connection, which is a panic.
func browse(t *testing.T, path, damage string) {
	p := prepare(t, "", "nimpass", "serve", "--port", "0", "-d", path)
	p.Stdout = nil
	out, err := p.StdoutPipe()
	kit.Must(t, err)
	kit.Must(t, p.Start())
	address, refused := bufio.NewReader(out).ReadString('\n') // The file is private, so the address ends in /?key=….
	for _, page := range []string{"?", "query/sequence?", "position/1+2?", "position/1+2?play=file&", "picture/sequence?"} {
		if refused != nil {
			break
		}
		response, err := localClient.Get(strings.Replace(strings.TrimSpace(address), "/?", "/"+page, 1))
		if err != nil {
			t.Errorf("%s: /%s: %v", damage, page, err)
			break
		}
		kit.Must(t, response.Body.Close())
	}
	_ = p.Process.Signal(os.Interrupt) // it may have ended
	if status := p.wait(); status < 0 || status > 1 {
		t.Errorf("%s: serve: exit %d\n%.2000s", damage, status, &p.out)
	}
}

func TestCorruptionGivesNoPanicAndNoHang(t *testing.T) {
	fixtures := releasedFiles(t)
	const workers = 2
	for worker := range workers {
		t.Run(fmt.Sprint(worker), func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "x.db")
			for seed := worker; seed < *corruptions; seed += workers {
				r := rand.New(rand.NewPCG(uint64(seed), 17))
				source := fixturePath(t, fixtures[seed%len(fixtures)])
				damage := fmt.Sprintf("seed %d, %s", seed, filepath.Base(source))
				if r.IntN(2) == 0 {
					kit.Must(t, os.WriteFile(path, corrupt(r, kit.Read(t, source)), 0o600))
				} else {
					damage += ", " + misedit(t, r, source, path)
				}
				run := func(path string, args ...string) (string, bool) {
					ctx, cancel := context.WithTimeout(t.Context(), patience)
					defer cancel()
					command := exec.CommandContext(ctx, "nimpass", append(args, "-d", path)...)
					out, err := command.CombinedOutput()
					if status := command.ProcessState.ExitCode(); status < 0 || status > 1 || bytes.Contains(out, []byte("\x1b")) {
						t.Errorf("%s: %s: %v\n%.2000s", damage, args, err, out)
					}
					answer, _, _ := strings.Cut(string(out), "\ntry: ") // a hint names the file
					return strings.ReplaceAll(answer, path, "FILE"), err == nil
				}
				commands := readers(t, r, source, path)
				answer, _ := run(path, commands[0]...)
				for _, command := range commands[1:] {
					run(path, command...)
				}
				browse(t, path, damage)
				// What verify passes must answer as the undamaged file does.
				if _, right := run(path, "verify", "--run-script"); right {
					if want, _ := run(source, commands[0]...); answer != want {
						t.Errorf("%s passes verify, but %s gives:\n%s", damage, commands[0], answer)
					}
				}
			}
		})
	}
}
