// Package hint attaches suggestions ("try: nimpass build …") to errors and notes. A suggestion is kept as data, so that
// each front end can present it in its own way. [Note.Lines] formats it as text.
package hint

import (
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

// A Hint is one suggestion of what the user can try next. Any of its fields may be empty.
type Hint struct {
	// Advice says what to do, when that cannot be given as a command.
	Advice string
	// Commands are to be run in order, exactly as they are written.
	Commands []Command
	// Rule is set if the commands only ask the same question of the same file under another rule. It names that rule.
	Rule string
	// ShowsLegal is set if the commands only print the script of the open file, so that the user can read the script's
	// function legal.
	ShowsLegal bool
	// Costed is set if the commands build a file, and Remark gives the cost of that build unless it is small.
	Costed bool
	// Remark is a sentence about what the commands cost or give, or about why no command can be suggested.
	Remark string
}

// Advice returns a hint that has advice and no commands. The arguments are formatted as by fmt.Sprintf.
func Advice(format string, args ...any) Hint { return Hint{Advice: fmt.Sprintf(format, args...)} }

// Run returns a hint to run the commands.
func Run(commands ...Command) Hint { return Hint{Commands: commands} }

// A Command is a program and its arguments.
type Command []string

// With returns the command with the words appended. It does not change c.
func (c Command) With(words ...string) Command { return append(c[:len(c):len(c)], words...) }

// WithFlagUnlessDefault returns the command with the flag and its value appended, unless the value equals the flag's
// default.
func (c Command) WithFlagUnlessDefault(flag, value, defaultValue string) Command {
	if value == defaultValue {
		return c
	}
	return c.With(flag, value)
}

// WithNumberUnlessDefault is WithFlagUnlessDefault for a flag that takes a number.
func (c Command) WithNumberUnlessDefault(flag string, value, defaultValue int) Command {
	return c.WithFlagUnlessDefault(flag, strconv.Itoa(value), strconv.Itoa(defaultValue))
}

// plainWord matches a word that needs no quotes in a shell.
var plainWord = regexp.MustCompile(`^[\pL\d_./+,:=@%-]+$`)

// String formats the command as one line, with each word quoted as this operating system's shell requires.
func (c Command) String() string {
	words := make([]string, len(c))
	for i, word := range c {
		switch {
		case plainWord.MatchString(word):
			words[i] = word
		case runtime.GOOS == "windows":
			words[i] = `"` + word + `"`
		default:
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// A Note is a message for the user, with any suggestions. It is either an error or a remark on an answer.
type Note struct {
	Text  string
	Hints []Hint
}

// Notef returns a note without hints.
func Notef(format string, args ...any) Note { return Note{Text: fmt.Sprintf(format, args...)} }

// A Line is one formatted line of a note.
type Line struct {
	Lead    string // "try: " on the first line of a suggestion, "then: " on its later steps, and otherwise empty
	Text    string
	Command bool // whether Text is a command line
}

// Lines formats the note: first its text, and then the advice, commands and remark of each hint.
func (n Note) Lines() (lines []Line) {
	for text := range strings.Lines(n.Text) {
		lines = append(lines, Line{Text: Clip(strings.TrimSuffix(text, "\n"))})
	}
	for _, h := range n.Hints {
		lead := "try: "
		if h.Advice != "" {
			lines, lead = append(lines, Line{lead, Clip(h.Advice), false}), "then: "
		}
		for _, command := range h.Commands {
			lines, lead = append(lines, Line{lead, command.String(), true}), "then: "
		}
		if h.Remark != "" {
			lines = append(lines, Line{Text: Clip(h.Remark)})
		}
	}
	return lines
}

func (n Note) String() string {
	var texts []string
	for _, line := range n.Lines() {
		texts = append(texts, line.Lead+line.Text)
	}
	return strings.Join(texts, "\n")
}

// Clip shortens a very long line by replacing its middle with "…". Such a line usually quotes a long input, and the
// explanation comes before or after the quotation, so both ends are kept.
func Clip(line string) string {
	const kept = 180
	runes := []rune(line)
	if len(runes) <= 2*kept+40 {
		return line
	}
	return string(runes[:kept]) + " … " + string(runes[len(runes)-kept:])
}
