package build_test

import (
	"testing"

	"nimpass/build"
	kit "nimpass/internal/testkit"
)

// The largest file that stores its moves as a table is larger than the next one, which has the view. This test limits
// that step, and with -v it prints the sizes from which movesBudget is chosen.
func TestNoFileOfNimIsMuchLargerThanOneWithWiderBounds(t *testing.T) {
	t.Parallel()
	for name, bounds := range map[string]func(n int) [3]int{
		"one heap":     func(n int) [3]int { return [3]int{1, 11 * n, 0} },
		"two heaps":    func(n int) [3]int { return [3]int{2, 4 * n, 0} },
		"three heaps":  func(n int) [3]int { return [3]int{3, 2*n + 1, 0} },
		"more heaps":   func(n int) [3]int { return [3]int{n, 7, 0} },
		"max counters": func(n int) [3]int { return [3]int{0, 0, 2 * n} },
	} {
		largest := 0
		for n, isView := 1, false; !isView; n++ {
			b := bounds(n)
			path := kit.Build(t, kit.Problem(t, "nim", "restrictive,permissive", b[0], b[1], b[2]))
			size := len(kit.Read(t, path))
			isView = kit.Open(t, path).MovesDerived
			t.Logf("%s: bounds %v, %d bytes, view %t", name, b, size, isView)
			if 2*largest > 3*size {
				t.Errorf("%s: the bounds %v take %d bytes, but narrower bounds take %d", name, b, size, largest)
			}
			largest = max(largest, size)
		}
	}
	if kit.Open(t, kit.Build(t, kit.Default(t))).MovesDerived {
		t.Error("the default file has lost its table of moves")
	}
}

// The releases 1.x stored up to 2,000,000 moves as a table.
func TestATableOfMovesVerifiesWhereThisReleaseMakesAView(t *testing.T) {
	p, path := kit.Problem(t, "nim", "restrictive", 3, 15, 0), t.TempDir()+"/listed.db"
	kit.Must(t, build.BuildListed(t.Context(), path, p))
	verified(t, path)
	listed, derived := kit.Open(t, path), kit.Open(t, kit.Build(t, p))
	if listed.MovesDerived || !derived.MovesDerived || listed.Digest != derived.Digest {
		t.Errorf("got %v and %v", listed.Entries(), derived.Entries())
	}
	const moves = `SELECT * FROM moves ORDER BY 1, 2`
	kit.Equal(t, "moves", kit.Rows(t, derived, moves), kit.Rows(t, listed, moves))
}
