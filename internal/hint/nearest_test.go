package hint_test

import (
	"strings"
	"testing"

	"nimpass/internal/hint"
)

// expectNearest checks which of the names, separated by spaces, is suggested. An empty want stands for no suggestion.
func expectNearest(t *testing.T, typed, names, want string) {
	t.Helper()
	if want != "" {
		want = " (did you mean " + want + "?)"
	}
	if got := hint.Nearest(typed, strings.Fields(names)); got != want {
		t.Errorf("%q among %q: got %q, want %q", typed, names, got, want)
	}
}

func TestTheClosestNameIsSuggestedAndTheFirstWinsATie(t *testing.T) {
	expectNearest(t, "heapz", "help heaps", "heaps")
	expectNearest(t, "heapz", "heaps heap", "heaps")
	expectNearest(t, "heapz", "heap heaps", "heap")
	expectNearest(t, "heapz", "", "")
}

func TestLetterCaseIsIgnoredButTheSuggestionKeepsIt(t *testing.T) {
	expectNearest(t, "KAYLS", "nim kayles", "kayles")
	expectNearest(t, "myvew", "MY_VIEW", "MY_VIEW")
}

func TestTwoEditsAreAllowedOrOneForEveryThreeLetters(t *testing.T) {
	expectNearest(t, "palin", "plain", "plain")
	expectNearest(t, "pxxxn", "plain", "")
	expectNearest(t, "witnesxx", "witnesses", "")
	expectNearest(t, "witnesxxx", "witnesses", "witnesses")
	expectNearest(t, "witnexxxx", "witnesses", "")
}

func TestAShortWordIsNotTakenForAnUnrelatedName(t *testing.T) {
	expectNearest(t, "", "x id", "")
	expectNearest(t, "q", "x", "")
	expectNearest(t, "ab", "id", "")
	expectNearest(t, "n", "nim", "")
	expectNearest(t, "-x", "--db", "") // Dashes and dots are not letters.
	expectNearest(t, "--x", "--db", "")
	expectNearest(t, ".x", ".db", "")
	expectNearest(t, "--d", "--db", "--db")
}

func TestThreeLettersThatBeginANameCountAsTwoEdits(t *testing.T) {
	expectNearest(t, "res", "restrictive", "restrictive")
	expectNearest(t, "re", "restrictive", "")
	expectNearest(t, "res", "restrictive rest", "rest")
}

func TestAVeryLongWordGetsNoSuggestion(t *testing.T) {
	name := strings.Repeat("a", 100)
	expectNearest(t, name[1:]+"b", name, name)
	expectNearest(t, name+"b", name, "")
}

func TestALetterOfSeveralBytesCountsAsOneLetter(t *testing.T) {
	expectNearest(t, "x", "α β", "")
	expectNearest(t, "αβ", "αβγδε", "")
	expectNearest(t, "значение", "название", "")
	expectNearest(t, "знаечние", "значение", "значение")
}
