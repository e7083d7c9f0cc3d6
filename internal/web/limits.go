package web

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/machine"
)

// Limits bound the resources that requests may use.
type Limits struct {
	// Requests is how many requests for the user's own SQL may run at once. The same limit applies separately to all
	// other requests together.
	Requests int
	SQLTime  time.Duration // the time limit of a request for the user's own SQL, including its download
	Time     time.Duration // the time limit of any other request
	Memory   float64       // how many bytes the process may grow by while the user's own SQL runs
}

// DefaultLimits returns the limits that nimpass serve uses.
func DefaultLimits() Limits { return Limits{32, 20 * time.Second, 5 * time.Minute, 512 << 20} }

type server struct {
	path   string
	limits Limits
	// These are semaphores, with one slot for each running request: sqlSlots for the user's own SQL, and otherSlots for
	// all other requests.
	sqlSlots, otherSlots chan struct{}
}

// serve runs a page's handler within the server's limits and the free memory.
func (s *server) serve(w http.ResponseWriter, r *http.Request, page func(request) error) {
	slots, timeLimit, isUserSQL := s.otherSlots, s.limits.Time, r.URL.Path == "/sql"
	if isUserSQL {
		slots, timeLimit = s.sqlSlots, s.limits.SQLTime
	}
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
	default:
		w.Header().Set("Retry-After", "1")
		http.Error(w, fmt.Sprintf("nimpass is already running %d requests of this kind, which is its limit. "+
			"Try again in a moment.", cap(slots)), http.StatusServiceUnavailable)
		return
	}
	advice := hint.Advice("the same with nimpass on the command line, which has no such limit")
	if isUserSQL { // The user's SQL may never end, and then it would not end on the command line either.
		advice = hint.Advice("a LIMIT, or a condition that ends the recursion if the query has one. " +
			"If the query does end and is only large, nimpass sql can run it, since that has no such limit")
	}
	ctx, stop := context.WithTimeoutCause(r.Context(), timeLimit,
		hint.With(fmt.Errorf("stopped at the time limit of %s", timeLimit), advice))
	defer stop()
	// A client that has stopped reading must not keep its slot for ever. The error is ignored because the response
	// recorder in a test does not support deadlines.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(timeLimit + 10*time.Second))
	budget := machine.MemoryLimits()
	if isUserSQL {
		budget.Growth = s.limits.Memory
	}
	_ = budget.Run(ctx, func(ctx context.Context) error { // The page itself reports a lack of memory.
		s.answer(ctx, w, r, page)
		return ctx.Err()
	})
}

// answer opens the file and runs a page's handler, and sends an error page if either fails.
func (s *server) answer(ctx context.Context, w http.ResponseWriter, r *http.Request, page func(request) error) {
	file := &ask.File{Path: s.path, InBrowser: true}
	defer func() { _ = file.Close() }() // The file was only read, so an error here loses nothing.
	visit := request{Request: r, ctx: ctx, file: file, out: w}
	err := visit.open()
	if err == nil {
		err = page(visit)
	}
	if err != nil {
		visit.fail(err)
	}
}
