package cli

import (
	"time"

	"github.com/schollz/progressbar/v3"
)

// A progress shows long work on standard error: a bar on a terminal, and a
// plain line now and then elsewhere. Work that ends quickly shows nothing.
type progress struct {
	*call
	quiet    bool
	terminal bool
	next     time.Time // when to show something again
	phase    string
	bar      *progressbar.ProgressBar
}

const (
	barInterval  = 100 * time.Millisecond
	lineInterval = 10 * time.Second
)

func (c *call) newProgress(quiet bool) *progress {
	p := &progress{call: c, quiet: quiet, terminal: terminalWidth(c.Stderr) > 0}
	p.wait()
	return p
}

func (p *progress) wait() {
	if p.next = time.Now().Add(lineInterval); p.terminal {
		p.next = time.Now().Add(barInterval)
	}
}

func (p *progress) update(phase string, done, total int64) {
	if p.quiet || total == 0 {
		return
	}
	if phase != p.phase && p.terminal {
		// Made now though drawn later, because a bar times itself from its making.
		p.clear()
		p.phase, p.bar = phase, progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(p.Stderr), progressbar.OptionSetDescription(phase), progressbar.OptionSetWidth(12),
			progressbar.OptionShowIts(), progressbar.OptionSetItsString("rows"), progressbar.OptionSetPredictTime(true),
			progressbar.OptionSetElapsedTime(true), progressbar.OptionClearOnFinish())
	}
	if time.Now().Before(p.next) {
		return
	}
	if p.wait(); p.terminal {
		_ = p.bar.Set64(min(done, total-1)) // a bar that cannot be drawn is no reason to stop
	} else {
		p.say("%s: %d%%", phase, done*100/total)
	}
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear() // as above
	}
}
