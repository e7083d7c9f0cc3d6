package engine

import "context"

// A Progress function is called from time to time during long work, with the name of the current phase and how much
// of that phase is done.
type Progress func(phase string, done, total int64)

// UnknownTotal is the total that a [Progress] gets while a game is being explored, since play may reach any number of
// positions. The amount done is then the number of positions found so far.
const UnknownTotal = -1

func (p Progress) report(phase string, done, total int) {
	if p != nil {
		p(phase, int64(done), int64(total))
	}
}

// A meter counts the work done in one phase, reports it to a Progress, and watches for cancellation.
type meter struct {
	ctx         context.Context
	progress    Progress // may be nil
	phase       string
	done, total int64
}

// tick counts one unit of work. It returns the context's error if the work should stop.
func (m *meter) tick() error { return m.advance(1) }

func (m *meter) advance(units int) error {
	before := m.done
	m.done += int64(units)
	if m.progress != nil && (before == 0 || before>>10 != m.done>>10 || m.done == m.total) {
		m.progress(m.phase, m.done, m.total)
	}
	return m.ctx.Err()
}
