package cli

import (
	"fmt"
	"time"

	"github.com/schollz/progressbar/v3"

	"nimpass/build"
	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/words"
)

// A progress reports on long work on standard error. On a terminal it draws a progress bar; otherwise it prints a plain
// line every lineInterval. Work that ends quickly shows nothing.
type progress struct {
	*session
	opening  string // a message to print at the first update, or ""
	quiet    bool
	terminal bool      // standard error is a terminal
	next     time.Time // the earliest time at which to show progress again
	phase    string
	unit     string // what the bar counts, such as "rows"
	bar      *progressbar.ProgressBar
	line     string // the text shown on the terminal instead of a bar while the total is unknown
}

const (
	barInterval  = 100 * time.Millisecond
	lineInterval = 10 * time.Second
)

func (s *session) newProgress(quiet bool) *progress {
	p := &progress{session: s, quiet: quiet, unit: "rows", terminal: terminalWidth(s.Stderr) > 0}
	p.scheduleNext()
	return p
}

// announceCost arranges for the estimated cost to be printed when the work starts, if the work is expected to be long.
func (p *progress) announceCost(cost build.Cost) {
	if cost.Seconds >= lineInterval.Seconds() {
		p.opening = ask.DescribeCost("This", cost)
	}
}

func (p *progress) scheduleNext() {
	p.next = time.Now().Add(lineInterval)
	if p.terminal {
		p.next = time.Now().Add(barInterval)
	}
}

func (p *progress) update(phase string, done, total int64) {
	if p.quiet || total == 0 {
		return
	}
	if p.opening != "" {
		p.notef("%s", p.opening)
		p.opening = ""
	}
	endIsKnown := total != engine.UnknownTotal
	if phase != p.phase && p.terminal {
		// Create the bar now, even though it is drawn later, because a bar measures elapsed time from its creation.
		p.clear()
		p.phase, p.bar = phase, nil
		if endIsKnown {
			p.bar = progressbar.NewOptions64(total,
				progressbar.OptionSetWriter(p.Stderr), progressbar.OptionSetDescription(phase),
				progressbar.OptionSetWidth(12), progressbar.OptionShowIts(), progressbar.OptionSetItsString(p.unit),
				progressbar.OptionSetPredictTime(true), progressbar.OptionSetElapsedTime(true),
				progressbar.OptionClearOnFinish())
		}
	}
	if time.Now().Before(p.next) {
		return
	}
	p.scheduleNext()
	count := fmt.Sprintf("%s: %s so far, of an unknown number", phase, words.Count(done, "position"))
	switch {
	case p.terminal && endIsKnown:
		p.bar.ChangeMax64(total)
		_ = p.bar.Set64(min(done, total-1)) // a bar that cannot be drawn is no reason to stop
	case p.terminal:
		p.overwrite(count)
	case endIsKnown:
		p.notef("%s: %d%%", phase, int(float64(done)*100/float64(total)))
	default:
		p.notef("%s", count)
	}
}

// overwrite replaces the text that is shown on the terminal instead of a bar, and leaves the cursor at the start of the
// line.
func (p *progress) overwrite(line string) {
	_, _ = fmt.Fprintf(p.Stderr, "\r%-*s\r", len(p.line), line) // a line that cannot be drawn is no reason to stop
	p.line = line
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear() // a bar that cannot be drawn is no reason to stop
	}
	if p.line != "" {
		p.overwrite("")
	}
}
