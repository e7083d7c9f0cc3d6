package plot

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"nimpass/internal/output"
)

// This file prepares users' text for drawing.

// longestLabel is the most characters that are drawn of a column's name or of a text in the key. longestSubtitle is the
// same limit for the subtitle.
const longestLabel, longestSubtitle = 60, 110

// escaped returns the text with an escape such as \x1b for each control character, and for the two other characters
// that XML forbids.
func escaped(text string) string {
	return strings.NewReplacer("\ufffe", `\ufffe`, "\uffff", `\uffff`).Replace(output.EscapeControls(text))
}

// label escapes a text and shortens it to at most longest characters. It shows an empty text as a pair of quotes.
func label(text string, longest int) string {
	return cmp.Or(shortened([]rune(escaped(text)), longest), "''")
}

func shortened(chars []rune, longest int) string {
	if len(chars) > longest {
		return string(chars[:longest-1]) + "…"
	}
	return string(chars)
}

// look returns what a reader sees of a label. Two labels look alike if they differ only in spaces, in invisible
// characters or in how an accent is encoded.
func look(label string) string {
	visible := strings.Map(func(char rune) rune {
		if unicode.Is(unicode.Cf, char) {
			return -1
		}
		return char
	}, norm.NFKC.String(label))
	return strings.Join(strings.Fields(visible), " ")
}

// distinctLabels returns a label for each of some different texts, such that no two labels look alike. Texts that would
// look alike are shown around the place where they differ. If that does not help, they are quoted, and then numbered.
func distinctLabels(texts []string, longest int) []string {
	forms, labels := make([]string, len(texts)), make([]string, len(texts))
	for i, text := range texts {
		forms[i], labels[i] = escaped(text), label(text, longest)
	}
	for _, relabel := range []func(i int, alike []int){
		func(i int, alike []int) { labels[i] = aroundDifference(forms, i, alike, longest) },
		func(i int, _ []int) { forms[i] = strings.ReplaceAll(strconv.QuoteToASCII(texts[i]), "  ", ` \x20`) },
		func(i int, alike []int) { labels[i] = aroundDifference(forms, i, alike, longest) },
		func(i int, _ []int) { labels[i] += fmt.Sprintf(" (%d)", i+1) },
	} {
		groups := make(map[string][]int)
		for i, label := range labels {
			groups[look(label)] = append(groups[look(label)], i)
		}
		for _, alike := range groups {
			for i := 0; i < len(alike) && len(alike) > 1; i++ {
				relabel(alike[i], alike)
			}
		}
	}
	return labels
}

// aroundDifference shortens texts[i] so that it keeps its start, and the place where it first differs from the most
// similar of the other texts that alike lists.
func aroundDifference(texts []string, i int, alike []int, longest int) string {
	chars, differsAt := []rune(texts[i]), 0
	for _, j := range alike {
		other, same := []rune(texts[j]), 0
		for j != i && same < min(len(chars), len(other)) && chars[same] == other[same] {
			same++
		}
		differsAt = max(differsAt, same)
	}
	if kept := longest / 3; len(chars) > longest && differsAt > 2*kept {
		chars = slices.Concat(chars[:kept], []rune("…"), chars[differsAt-kept:])
	}
	return cmp.Or(shortened(chars, longest), "''")
}

// A paragraph is a text that has been fitted to a width.
type paragraph struct {
	style text.Style
	lines []string
}

// fitted fits a text to the width. It shrinks the font by up to a quarter, and then breaks the text into lines.
func fitted(words string, size, width vg.Length) paragraph {
	s := style(size, text.XCenter)
	if words == "" {
		return paragraph{style: s}
	}
	const slack = 0.99 // A rounding error must not break a line that has been shrunk to fit.
	s.Font.Size *= max(0.75, min(1, slack*width/s.Width(words)))
	return paragraph{s, wrapped(s, words, width)}
}

func (p paragraph) lineHeight() vg.Length { return 1.3 * p.style.Font.Size }
func (p paragraph) height() vg.Length     { return vg.Length(len(p.lines)) * p.lineHeight() }

// draw draws the paragraph, given the middle of its top edge. If it is upright, it reads from the bottom to the top,
// and that edge is on its left.
func (p paragraph) draw(page draw.Canvas, top vg.Point, upright bool) {
	down := vg.Point{Y: -p.lineHeight()}
	if upright {
		p.style.Rotation, down = math.Pi/2, vg.Point{X: p.lineHeight()}
	}
	for i, line := range p.lines {
		page.FillText(p.style, top.Add(down.Scale(vg.Length(i)+0.35)), line)
	}
}

// wrapped breaks a text into lines of at most the given width, between words where it can.
func wrapped(s text.Style, words string, width vg.Length) (lines []string) {
	for s.Width(words) > width {
		chars := []rune(words)
		end := 1
		for end < len(chars) && s.Width(string(chars[:end+1])) <= width {
			end++
		}
		if end == len(chars) {
			break
		}
		line := string(chars[:end])
		if space := strings.LastIndex(string(chars[:end+1]), " "); space > 0 {
			line = words[:space]
		}
		lines, words = append(lines, line), strings.TrimPrefix(words[len(line):], " ")
	}
	return append(lines, words)
}
