package cli

import (
	"fmt"
	"time"

	"github.com/schollz/progressbar/v3"

	"nimpass/build"
	"nimpass/internal/words"
)

// A progress shows long work on standard error: a bar on a terminal, and a
// plain line now and then elsewhere. Work that ends quickly shows nothing.
type progress struct {
	*session
	opening  string // to be said when the work starts
	quiet    bool
	terminal bool
	next     time.Time // when to show something again
	phase    string
	unit     string // of what is counted
	bar      *progressbar.ProgressBar
}

const (
	barInterval  = 100 * time.Millisecond
	lineInterval = 10 * time.Second
)

func (s *session) newProgress(quiet bool) *progress {
	p := &progress{session: s, quiet: quiet, unit: "rows", terminal: terminalWidth(s.Stderr) > 0}
	p.wait()
	return p
}

// expect has long work start by telling its cost.
func (p *progress) expect(cost build.Cost) {
	if cost.Seconds >= lineInterval.Seconds() {
		p.opening = fmt.Sprintf("This needs %s, and takes %s.", cost, cost.Time())
	}
}

func (p *progress) wait() {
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
		p.say("%s", p.opening)
		p.opening = ""
	}
	if phase != p.phase && p.terminal {
		// Made now though drawn later, because a bar times itself from its making.
		p.clear()
		p.phase, p.bar = phase, progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(p.Stderr), progressbar.OptionSetDescription(phase), progressbar.OptionSetWidth(12),
			progressbar.OptionShowIts(), progressbar.OptionSetItsString(p.unit), progressbar.OptionSetPredictTime(true),
			progressbar.OptionSetElapsedTime(true), progressbar.OptionClearOnFinish())
	}
	if time.Now().Before(p.next) {
		return
	}
	p.wait()
	if p.terminal {
		p.bar.ChangeMax64(total)            // A walk finds more as it goes.
		_ = p.bar.Set64(min(done, total-1)) // a bar that cannot be drawn is no reason to stop
	} else if phase == "exploring" {
		p.say("%s: %s of the %s positions found so far", phase, words.Number(float64(done)), words.Number(float64(total)))
	} else {
		p.say("%s: %d%%", phase, int(float64(done)*100/float64(total)))
	}
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear() // as above
	}
}
