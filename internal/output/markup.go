package output

import (
	"bufio"
	"strings"
)

// alignments gives one mark a column: right where the first row has a number.
func alignments(columns []string, first []Cell, left, right string) (marks string) {
	for i := range columns {
		if first != nil && first[i].holds == number {
			marks += right
		} else {
			marks += left
		}
	}
	return marks
}

type markdown struct{ w *bufio.Writer }

var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "\n", "<br>")

func (e markdown) begin(columns []string, header, first []Cell) {
	if header == nil {
		header = make([]Cell, len(columns)) // without this line it is no table
	}
	e.row(header)
	e.w.WriteString("|" + alignments(columns, first, " --- |", " ---: |") + "\n")
}

func (e markdown) row(cells []Cell) {
	joined(e.w, cells, "| ", " | ", " |\n", func(s string) string { return markdownEscapes.Replace(SafeLines(s)) })
}

func (markdown) end() {}

// latex writes a tabular that needs no package.
type latex struct{ w *bufio.Writer }

// A [ or * at the start of a row would be read as part of the \\ before it.
var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "_", `\_`, "%", `\%`,
	"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
	"[", "{[}", "]", "{]}", "*", "{*}", "∗", `$\ast$`, "--", "-{}-{}", "`", "\\`{}", "\n", " ")

func (e latex) begin(columns []string, header, first []Cell) {
	e.w.WriteString(`\begin{tabular}{` + alignments(columns, first, "l", "r") + "}\n\\hline\n")
	if header != nil {
		e.row(header)
		e.w.WriteString("\\hline\n")
	}
}

func (e latex) row(cells []Cell) {
	joined(e.w, cells, "", " & ", " \\\\\n", func(s string) string { return latexEscapes.Replace(SafeLines(s)) })
}

func (e latex) end() { e.w.WriteString("\\hline\n\\end{tabular}\n") }
