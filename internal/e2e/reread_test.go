package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	kit "nimpass/internal/testkit"
)

func TestAFileWhoseScriptIsReadDifferentlyNow(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, says, mend, ask, answer, tamper string }{
		{"changed", "another game", "", "2", "plain,0,loss", "positions SET plain = 9"},
		{"changed-atlas", "another game", "", "3", "plain,1,win", "dataset SET value = '9' WHERE key = 'max_heap'"},
		{"tabs", "script:tabs:6: the indentation", `sed -i.old 's/^	/    /' tabs.star`, "2", "plain,0,loss",
			"positions SET plain = 9"},
		{"states", "reads Legal", "sed -i.old s/Legal/legal/ legal.star", "0,0", "plain,0,loss", "positions SET plain = 9"},
		{"refused-atlas", "a tuple of two numbers", "sed -i.old '/^misere/d; s/(1, heap - 1)/[&]/' *.star",
			"1 --game script:pair", "plain,0,loss", "dataset SET value = '7' WHERE key = 'max_heap'"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			sh(t, dir, "cp '"+fixturePath(t, "reread/"+c.name+".db")+"' old.db")
			contains(t, sh(t, dir, "nimpass query value -f csv -d old.db "+c.ask), c.answer)
			const verify = "! nimpass verify --run-script -d old.db 2>&1"
			said := sh(t, dir, verify)
			contains(t, said, "its script is read differently now", c.says)

			_, steps, _ := strings.Cut(said, "try: ")
			first, rest, _ := strings.Cut(steps, "\nthen: ")
			last, _, _ := strings.Cut(rest, "\n")
			sh(t, dir, strings.Join([]string{"set -e", first, c.mend, last}, "\n"))
			contains(t, sh(t, dir, "nimpass verify --run-script -d old-2.db"), "is right")

			kit.Edit(t, filepath.Join(dir, "old.db"), "UPDATE "+c.tamper)
			contains(t, sh(t, dir, verify), "old.db is wrong")
		})
	}
}
