//go:build unix

package e2e

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	kit "nimpass/internal/testkit"
)

var (
	screenshot  = flag.String("screenshot", "", "where to save the README's picture of the browser")
	screenshots = flag.String("screenshots", "", "a folder in which to save every page, at both widths")
)

// A tab is a page in headless Chromium.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func newTab(t *testing.T) tab {
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(kit.Tool(t, "chromium")), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // as root it does not start otherwise
	}
	for _, name := range []string{"disable-background-networking", "disable-component-update", "disable-sync", "disable-quic", "disable-dev-shm-usage", "no-proxy-server"} {
		options = append(options, chromedp.Flag(name, true))
	}
	ctx, timeout := context.WithTimeout(context.Background(), patience)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); closeBrowser(); timeout() })
	return tab{t, ctx}
}

type step = chromedp.Action[chromedp.Void]

func (b tab) do(steps ...step) {
	b.t.Helper()
	kit.Must(b.t, chromedp.Do(b.ctx, steps...))
}

func get[T string | int64 | []byte](b tab, action chromedp.Action[T]) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, action)
	kit.Must(b.t, err)
	return value
}

// follow does something that leads to a page, and checks the page's text.
func (b tab) follow(s step, texts ...string) string {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, s)
	kit.Must(b.t, err)
	text := get(b, chromedp.Text(chromedp.CSS("main")))
	contains(b.t, text, texts...)
	return text
}

func (b tab) hasRuleInForce(rule string) {
	b.t.Helper()
	contains(b.t, get(b, chromedp.Text(chromedp.CSS("#rule-in-force"))), "The rule in force is "+rule+".")
}

func click(selector chromedp.CSS) step { return chromedp.Click(selector) }

// enter types into a field, and presses the Enter key.
func enter(selector chromedp.CSS, text string) step { return chromedp.SendKeys(selector, text+"\r") }

func TestBrowserFromTheFirstPageToADownload(t *testing.T) {
	b := newTab(t)
	dir, _ := withOld(t)
	address := serve(t, dir, "")
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	kit.Must(t, err)

	b.follow(chromedp.Navigate(address), "Nim with a pass", "Under restrictive: No")
	b.follow(click(`a[aria-label$="nim-sum 3 and value 0 under restrictive"]`), "1+2")
	b.follow(click(`td a`), "The position 1+2", "The options are worth 1, 2, 3.", "is 0. That is the value")
	b.follow(click(`a[href$="rule=plain"]`), "is 3. That is the value")
	b.hasRuleInForce("plain")

	// 2+3+4 is a win, and taking the largest turn each time throws it away.
	b.follow(chromedp.Navigate(address))
	b.follow(enter("#worth input", "4, 3, 2"), "The position 2+3+4")
	text := b.follow(click("#play"), "Your turn")
	for turns := 0; strings.Contains(text, "Your turn") && turns < 9; turns++ {
		if strings.Contains(text, "worth") || strings.Contains(text, "loss") {
			t.Errorf("the values show:\n%s", text)
		}
		text = b.follow(click(".turns li:last-child button"), "The file")
	}
	contains(t, text, "The file wins")
	b.follow(chromedp.Navigate(address + "position/1+2?play=you"))
	b.follow(click(`a[href*="play=file"]`), "The file passed.")
	b.hasRuleInForce("plain")
	b.follow(click(`button[aria-label="Take 1 from the heap of 2"]`), "You moved from 1+2 to 1+1.", "The file moved from 1+1 to 1.")
	b.follow(click(`.heap button`), "You win")
	b.follow(click(`#again`), "The file passed.", "Your turn")
	b.follow(chromedp.Navigate(address + "position/1+2?play=you"))
	b.follow(click(`#pass`), "You passed.", "The file moved from 1+2 to 1+1.")

	b.follow(chromedp.Navigate(address))
	b.follow(enter("#worth input", "1+x"), `"x" is not a whole number`)
	b.follow(chromedp.Navigate(address))
	b.follow(enter("#worth input", "1+9"), "outside this dataset", "nimpass solve 1+9")
	b.follow(chromedp.Navigate(address))
	b.follow(enter("#backward input", "∗10"), "2+5+6", "3+4+6", "and no further")

	downloads := t.TempDir()
	_, err = chromedp.Call(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads})
	kit.Must(t, err)
	b.do(click(`.downloads a[href*="format=csv"]`))
	want := sh(t, dir, "nimpass query heaps 10 -f csv 2>/dev/null")
	eventually(t, func() string { return "the download" }, func() bool {
		got, _ := os.ReadFile(filepath.Join(downloads, "heaps-nim-restrictive-10.csv"))
		return string(got) == want
	})
}

func TestBrowserOnAPhone(t *testing.T) {
	b := newTab(t)
	dir, _ := withOld(t)
	sh(t, dir, "nimpass build --max-heap 40 -d large.db && nimpass build --game chocolate --max-heap 12 -d states.db")
	large, states := serve(t, dir, "-d large.db"), serve(t, dir, "-d states.db")
	holds := func(what, condition string) {
		t.Helper()
		if get(b, chromedp.Evaluate[int64](`{ const box = s => document.querySelector(s).getBoundingClientRect(); +(`+condition+`) }`)) != 1 {
			t.Errorf("it is not so that %s", what)
		}
	}
	const fieldHasFocus = `document.querySelector('#leave input[name=leave]').autofocus`
	b.do(chromedp.EmulateViewport(375, 600))
	b.follow(chromedp.Navigate(large + "position/20+30+40?play=you"))
	holds("the gap of a tall heap is below its counters", `box('.gap').top >= box('.heap button').bottom`)
	b.follow(enter("#leave input[name=leave]", "20+30+39"), "You moved from 20+30+40 to 20+30+39.")
	holds("the field has the focus after a typed turn", fieldHasFocus)
	b.follow(enter("#leave input[name=leave]", "99"), "no move from")
	holds("the error is on the screen", `box('.refusal').top >= 0 && box('.refusal').bottom <= innerHeight`)
	b.follow(click(".heap button"), "You moved")
	holds("a click does not call up the keyboard", "!"+fieldHasFocus)

	for width := int64(300); width < 420; width += 15 {
		b.do(chromedp.EmulateViewport(width, 600), chromedp.Navigate(states+"position/10,5,12?play=you&leave=9,5,12"))
		holds("no state breaks", `document.querySelectorAll('.finding .state').length >= 2 &&
			[...document.querySelectorAll('.state')].every(state => state.getClientRects().length == 1)`)
	}

	b.follow(chromedp.Navigate(large + "sql?view=picture&q=SELECT+h1,h2+FROM+positions+WHERE+h3=:h&:h=3"))
	b.follow(enter(`input[name=":h"]`, "0"), "Download the picture")
}

func TestBrowserShowsEveryPageAtBothWidths(t *testing.T) {
	kit.Long(t)
	b := newTab(t)
	dir, _ := withOld(t)
	sh(t, dir, `nimpass build --max-heap 40 -d large.db && nimpass build --max-heap 99 --max-value 0 -d partial.db &&
		nimpass atlas kayles 0.17 nim --max-heap 200 -d atlas.db && nimpass report -d large.db --out report.html &&
		nimpass sheets --max-heap 12 -d sheets.db && nimpass build --game wythoff --max-heap 9 -d script.db &&
		nimpass build --game queen --max-heap 24 --rules restrictive,misere_restrictive -d states.db`)
	states := serve(t, dir, "-d states.db")
	sheets, script := serve(t, dir, "-d sheets.db"), serve(t, dir, "-d script.db")
	small, large, partial, atlas := serve(t, dir, ""), serve(t, dir, "-d large.db"), serve(t, dir, "-d partial.db"), serve(t, dir, "-d atlas.db")
	for i, address := range []string{
		small, small + "position/2+3+4", small + "position/2+3+4?play=you", small + "query", small + "query/heaps?value=4", small + "query/value?heaps=1000",
		small + "sql?q=SELECT+*+FROM+positions+LIMIT+9", large, large + "position/3+20+40", partial, partial + "position/50+70+90",
		atlas, atlas + "position/2+7", atlas + "query/classes", "file://" + dir + "/report.html",
		atlas + "game/kayles", sheets, sheets + "sheet/5", sheets + "position/5+40+1000000?play=you", script, large + "query/clues",
		atlas + "?find=77", script + "position/4+6?play=you", atlas + "position/4+7?game=nim", sheets + "query/target?heaps=2,5&value=10",
		states, states + "position/4,7", states + "position/4,7?play=you&rule=misere_restrictive",
	} {
		for _, width := range []int64{1100, 375} {
			b.do(chromedp.EmulateViewport(width, 600), chromedp.Navigate(address))
			wide := get(b, chromedp.Evaluate[int64](`document.documentElement.scrollWidth`))
			broken := get(b, chromedp.Evaluate[int64](`[...document.images].filter(image => !image.naturalWidth).length`))
			if wide > width || broken > 0 {
				t.Errorf("in a window of %d, %s is %d wide and has %d broken pictures", width, address, wide, broken)
			}
			if *screenshots != "" {
				kit.Must(t, os.WriteFile(fmt.Sprintf("%s/%d-%02d.png", *screenshots, width, i), get(b, chromedp.FullScreenshot(100)), 0o644))
			}
		}
	}
	if *screenshot != "" {
		b.do(chromedp.EmulateViewport(960, 980), chromedp.Navigate(small))
		kit.Must(t, os.WriteFile(*screenshot, get(b, chromedp.CaptureScreenshot()), 0o644))
	}
}
