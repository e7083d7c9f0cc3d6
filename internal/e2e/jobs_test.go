//go:build unix

package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// onFirstScreen checks that the element starts within the window, without scrolling.
func (b tab) onFirstScreen(selector string) {
	b.t.Helper()
	below := get(b, chromedp.Evaluate[int64](`Math.round(document.querySelector('`+selector+`').getBoundingClientRect().top - innerHeight)`))
	if below > -20 {
		b.t.Errorf("%s starts %d pixels below the first screen", selector, below+20)
	}
}

// retype replaces the text of a field, and presses the Enter key.
func (b tab) retype(selector chromedp.CSS, text string, texts ...string) string {
	b.t.Helper()
	get(b, chromedp.Evaluate[string](`document.querySelector('`+string(selector)+`').value = ''`))
	return b.follow(enter(selector, text), texts...)
}

// One tab, the size of a phone's, does each job straight after the last, and never types an address again.
// The expected values come from nimpass solve.
func TestBrowserDoesOneJobAfterAnother(t *testing.T) {
	const home = chromedp.CSS("nav a:first-child")
	for _, file := range []struct {
		command, lookUp, worth, start string
		value, known, found           string // the backward question, and a part of its answer
	}{
		{"build", "2 3 4", "Its value is 4.", "1+2+3", "10", "", "2+5+6"},
		{"build --game wythoff --max-heap 9", "4,7", "Its value is 2.", "1+2", "0", "", "1+3"},
		{"build --game chocolate --max-heap 13", "4 3 13", "Its value is 11.", "1,1,2", "11", "", "(4, 3, 13)"},
		{"build --max-heap 20 --max-value 0", "2 3 4", "The player to move wins", "", "0", "", "2+3+5"},
		{"atlas kayles nim --max-heap 200", "1000", "Its value is", "1+1", "0", "", "all boards"},
		{"sheets --max-heap 6", "2+5+995", "Its value is 1000.", "1+2+3", "10", "2+5", "2+5+6"},
	} {
		t.Run(file.command, func(t *testing.T) {
			b := newTab(t)
			b.do(chromedp.EmulateViewport(375, 667))
			b.follow(chromedp.Navigate(serve(t, folderWith(t, file.command), "")))
			b.follow(enter("#worth input[name=heaps]", file.lookUp), file.worth)
			b.onFirstScreen("#mex")
			b.follow(click(home))

			if file.start != "" {
				// The start is corrected, and the file moves first, however the game is left and begun again.
				get(b, chromedp.Evaluate[string](`document.querySelector('#start select[name=play]').value = 'file'`))
				b.retype("#start input[name=heaps]", "1+x", "not a whole number")
				opening, _, _ := strings.Cut(b.retype("#another input[name=heaps]", file.start, "The file ", "Every turn"), "Your turn")
				b.follow(click("#study"), "Its options")
				text := b.follow(click("#play"), opening)
				for strings.Contains(text, "Your turn") {
					text = b.follow(click(".turns li:first-child button"), "You ")
				}
				b.follow(click("#again"), opening)
				if strings.Contains(b.follow(click(".turns li:first-child button")), "under restrictive") {
					t.Error("nobody has passed")
				}
				b.follow(click(home))
			}

			if file.known != "" {
				b.do(chromedp.SendKeys(chromedp.CSS("#backward input[name=heaps]"), file.known))
			}
			b.follow(enter("#backward input[name=value]", file.value), "under restrictive", file.found)
			b.onFirstScreen("tbody tr")
			b.follow(click("td a"), "The position")

			if strings.Contains(b.follow(click(home)), "An atlas") {
				b.follow(enter("#find input[name=find]", "77"), "kayles")
				b.onFirstScreen("tbody tr")
				b.follow(click("td a"), "0.77", "Classes")
			}
			b.follow(click("nav a:last-child"), "Your own SQL")
			b.follow(click("section li a"))
			b.onFirstScreen("tbody tr")
		})
	}
}
