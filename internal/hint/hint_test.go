package hint_test

import (
	"math/rand/v2"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"nimpass/internal/hint"
)

func TestCommandsThatExtendOneCommandShareNoWords(t *testing.T) {
	base := slices.Grow(hint.Command{"nimpass"}, 8) // With spare capacity, a plain append would write in place.
	build, verify := base.With("build", "--force"), base.With("verify")
	if build.String() != "nimpass build --force" || verify.String() != "nimpass verify" || base.String() != "nimpass" {
		t.Errorf("got %q and %q from %q", build, verify, base)
	}
}

func TestAFlagIsLeftOutOnlyIfItHasItsDefault(t *testing.T) {
	got := hint.Command{"nimpass"}.
		WithFlagUnlessDefault("--game", "nim", "nim").WithFlagUnlessDefault("--rules", "", "plain").
		WithNumberUnlessDefault("--heaps", 3, 3).WithNumberUnlessDefault("--max-heap", 0, 7)
	if want := (hint.Command{"nimpass", "--rules", "", "--max-heap", "0"}); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", []string(got), []string(want))
	}
}

func TestOrdinaryWordsAreNotQuoted(t *testing.T) {
	const line = "nimpass solve 1+2+3 --game ../my_games/ryuo.star:P=4,Q=9 --rules misère -d a@b%.db"
	if got := hint.Command(strings.Fields(line)).String(); got != line {
		t.Errorf("got %s", got)
	}
}

func TestAShellReadsACommandBackAsTheSameWords(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("skipped: on Windows, commands are not quoted for sh")
	}
	words := []string{"", "my file.db", "it's", "(4, 3)", "a\n", "$HOME", "~", "*", "{a,b}", "#1", `\`, `"`}
	r, characters := rand.New(rand.NewPCG(3, 4)), []rune("aé漢1-=% \t\n'\"\\$*?[]{}()#~!;")
	for range 300 {
		word := make([]rune, 1+r.IntN(4))
		for i := range word {
			word[i] = characters[r.IntN(len(characters))]
		}
		words = append(words, string(word))
	}
	shell := exec.Command("sh", "-c", hint.Command{"printf", `%s\0`}.With(words...).String())
	shell.Dir = t.TempDir()
	out, err := shell.Output()
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); !slices.Equal(got, words) {
		t.Errorf("the shell read\n%q, want\n%q", got, words)
	}
}

func TestEachHintStartsWithTryAndGoesOnWithThen(t *testing.T) {
	build, verify := hint.Command{"nimpass", "build"}, hint.Command{"nimpass", "verify"}
	note := hint.Notef("%d rows\nare missing\n", 2)
	note.Hints = []hint.Hint{
		{Advice: "free some space", Commands: []hint.Command{build}, Remark: "That takes a minute."},
		{},
		hint.Run(build, verify),
		hint.Advice("at most %d heaps", 3),
		hint.NoCommand("the game has no script"),
	}
	want := []hint.Line{
		{Text: "2 rows"},
		{Text: "are missing"},
		{Lead: "try: ", Text: "free some space"},
		{Lead: "then: ", Text: "nimpass build", Command: true},
		{Text: "That takes a minute."},
		{Lead: "try: ", Text: "nimpass build", Command: true},
		{Lead: "then: ", Text: "nimpass verify", Command: true},
		{Lead: "try: ", Text: "at most 3 heaps"},
		{Text: "No command can be suggested, because the game has no script."},
	}
	if got := note.Lines(); !slices.Equal(got, want) {
		t.Errorf("got\n%+v, want\n%+v", got, want)
	}
}

func TestANoteAsTextHasNoBlankLineAtEitherEnd(t *testing.T) {
	hints := []hint.Hint{hint.Advice("a smaller box")}
	for want, note := range map[string]hint.Note{
		"":                              {},
		"too large":                     {Text: "too large\n"},
		"try: a smaller box":            {Hints: hints},
		"too large\ntry: a smaller box": {Text: "too large", Hints: hints},
	} {
		if got := note.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestClipKeepsBothEndsOfALongLineAndCountsCharacters(t *testing.T) {
	longest := strings.Repeat("é", 200) + strings.Repeat("漢", 200)
	if got := hint.Clip(longest); got != longest {
		t.Errorf("a line of 400 characters became %q", got)
	}
	want := strings.Repeat("é", 180) + " … " + strings.Repeat("漢", 179) + "!"
	if got := hint.Clip(longest + "!"); got != want {
		t.Errorf("a line of 401 characters became %q", got)
	}
}

// A clipped command could not be pasted into a shell.
func TestANoteClipsEveryLineButACommand(t *testing.T) {
	long := strings.Repeat("1+", 300) + "1"
	note := hint.Note{Text: long, Hints: []hint.Hint{{Advice: long, Commands: []hint.Command{{long}}, Remark: long}}}
	clipped := hint.Clip(long)
	if got, want := note.String(), clipped+"\ntry: "+clipped+"\nthen: "+long+"\n"+clipped; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
