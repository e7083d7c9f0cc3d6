//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	kit "nimpass/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite the output in the transcripts")

// A console block holds commands after "$ ", each with its output. An sql or
// python block is run whole, if a text block follows to hold its output.
var example = regexp.MustCompile("(?m)^```console\n((?:[^`\n].*\n|\n)*)```$|^```(sql|python)\n((?:[^`\n].*\n|\n)*)```\n\n```text\n((?:[^`\n].*\n|\n)*)```$")

// drawsGraph matches a command that needs Graphviz.
var drawsGraph = regexp.MustCompile(`plot graph .*\.(png|svg|pdf)`)

// quickTranscripts are the files in testdata that a quick run replays. Every run replays the README and the manual.
var quickTranscripts = []string{"usage.md", "errors.md"}

// Each page is replayed from its top, in an empty folder.
func TestTranscripts(t *testing.T) {
	for _, pattern := range []string{root + "/README.md", root + "/docs/*.md", "testdata/*.md"} {
		pages, err := filepath.Glob(pattern)
		if err != nil || len(pages) == 0 {
			t.Fatalf("%s matches nothing: %v", pattern, err)
		}
		for _, page := range pages {
			t.Run(filepath.Base(page), func(t *testing.T) {
				if filepath.Dir(page) == "testdata" && !slices.Contains(quickTranscripts, filepath.Base(page)) && !*update {
					kit.Long(t)
				}
				t.Parallel()
				dir, text := t.TempDir(), string(kit.Read(t, page))
				replayed := example.ReplaceAllStringFunc(text, func(block string) string {
					t.Run("block", func(t *testing.T) { block = replay(t, dir, block) })
					return block
				})
				if *update {
					kit.Must(t, os.WriteFile(page, []byte(replayed), 0o644))
				} else {
					kit.Equal(t, page+" (see make transcripts)", strings.Split(replayed, "\n"), strings.Split(text, "\n"))
				}
			})
		}
	}
}

func replay(t *testing.T, dir, block string) string {
	run := func(line, input string) string {
		for _, tool := range []string{"sqlite3", "python3", "sha256sum", "duckdb"} {
			if strings.Contains(line, tool) {
				kit.Tool(t, tool)
			}
		}
		if drawsGraph.MatchString(line) {
			kit.Tool(t, "dot")
		}
		p := prepare(t, dir, "sh", "-c", line)
		p.Stdin = strings.NewReader(input)
		kit.Must(t, p.Start())
		if status := p.wait(); status != 0 {
			fmt.Fprintf(&p.out, "[exit %d]\n", status)
		}
		return p.out.String()
	}
	match := example.FindStringSubmatch(block)
	if language, code := match[2], match[3]; language != "" {
		out := run(map[string]string{"sql": "nimpass sql -", "python": "python3 -"}[language], code)
		return "```" + language + "\n" + code + "```\n\n```text\n" + out + "```"
	}
	block = "```console\n"
	for line := range strings.Lines(match[1]) {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			block += line + run(command, "")
		}
	}
	return block + "```"
}
