package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"nimpass/internal/hint"
	"nimpass/internal/limit"
	"nimpass/internal/machine"
	"nimpass/internal/memory"
)

// A pool manages the workers of one script. It starts workers as they are needed, up to one for each core.
type pool struct {
	program
	shape shape
	// trusted is set for a script that nimpass ships. Such a script may run within this process if no worker process
	// can be started.
	trusted       bool
	lacksProcess  atomic.Bool   // set if the trusted script is to run in goroutines instead of processes
	busy          chan struct{} // has an element for each worker that is answering a request
	lifetime      context.Context
	endOfLifetime context.CancelFunc
	// Each request holds a read lock on inUse. So while the write lock is held, every worker of the pool is idle.
	inUse sync.RWMutex

	mu            sync.Mutex // guards print and printedTopics
	print         func(Line)
	printedTopics map[string]bool // the topics of the notes that have been printed
}

func newPool(script program, print func(Line)) *pool {
	p := &pool{
		program: script, print: print, printedTopics: make(map[string]bool),
		busy: make(chan struct{}, runtime.GOMAXPROCS(0)),
	}
	p.lifetime, p.endOfLifetime = context.WithCancel(context.Background())
	return p
}

// errClosed is the error of a call to the script that is made after [Close], or that Close interrupts.
var errClosed = errors.New("the script has been closed")

// close stops all the workers, and waits until they have ended.
func (p *pool) close() {
	p.endOfLifetime()
	p.inUse.Lock()
	defer p.inUse.Unlock()
	for worker := takeIdle(p); worker != nil; worker = takeIdle(p) {
		worker.stop()
	}
}

// A caller holds the contexts of the work that calls a script.
type caller struct {
	ctx    context.Context // cancelling it interrupts the script, as Ctrl-C does
	budget context.Context // carries the memory budget for the answers, if there is a budget
}

// start starts a worker and has it run the top level of the script. Every worker runs the top level, so the lines that
// the top level prints are shown only if first is set.
func (p *pool) start(by caller, startConnection func() (*connection, error), first bool) (*connection, shape, error) {
	worker, err := startConnection()
	if err != nil {
		return nil, shape{}, p.cannotStart(err)
	}
	worker.pool = p
	reply, err := exchange(p, by, worker, p.program, first)
	if err == nil && !worker.ready {
		ending, _ := worker.stop().explain()
		return nil, shape{}, p.cannotStart(errors.New("the new process " + ending))
	}
	if err == nil && reply.Failure != nil {
		worker.stop()
		err = p.errorOf(by, reply.Failure)
	}
	return worker, reply.Shape, err
}

// errCannotStart is wrapped by the error of a worker that failed before it began to run the script.
var errCannotStart = errors.New("cannot start a process")

func (p *pool) cannotStart(cause error) error {
	err := machine.Blame(fmt.Errorf("%w to run %s: %v", errCannotStart, p.Path, cause.Error()))
	return hint.With(err, hint.Advice("higher limits on open files and processes (ulimit -n and -u). "+
		"nimpass runs a script in a copy of itself, so it must also be able to find its own program file"))
}

// worker returns an idle worker of the pool, or else starts a new worker.
func (p *pool) worker(by caller) (*connection, error) {
	if idle := takeIdle(p); idle != nil {
		return idle, nil
	}
	if !p.lacksProcess.Load() {
		worker, _, err := p.start(by, startWorker, false)
		if !p.trusted || !errors.Is(err, errCannotStart) {
			return worker, err
		}
		p.lacksProcess.Store(true)
	}
	worker, _, err := p.start(by, startGoroutine, false)
	return worker, err
}

// ask has a worker make the calls of a request. It returns the answers, and the number of calls that were answered.
// That may be fewer than the request has, because the worker stops early if the answers grow large. At least one call
// is answered.
func (p *pool) ask(by caller, r request) (answers numbers, calls int, err error) {
	reply, err := p.try(by, r)
	switch {
	case err != nil:
		return nil, 0, err
	case reply.Failure == nil:
		return reply.Answers, reply.Calls, nil
	case !reply.Failure.Crash || len(r.Arguments) == 1 || by.ctx.Err() != nil:
		return nil, 0, p.errorOf(by, reply.Failure)
	}
	// A worker that has crashed cannot report which call it was in. To find that call, repeat each call alone.
	for ; calls < len(r.Arguments) && len(answers) < numbersPerReply; calls++ {
		answer, _, err := p.ask(by, r.only(calls))
		if err != nil {
			return nil, 0, err
		}
		answers = append(answers, answer...)
	}
	return answers, calls, nil
}

// try sends a request to a worker, and returns the reply. If the worker ends without replying, try returns a reply
// whose Failure explains why.
func (p *pool) try(by caller, r request) (reply message, err error) {
	p.busy <- struct{}{}
	defer func() { <-p.busy }()
	err = retryWithRoom(p, func() error {
		reply, err = p.tryOnce(by, r)
		return err
	})
	return reply, err
}

func (p *pool) tryOnce(by caller, r request) (message, error) {
	p.inUse.RLock()
	defer p.inUse.RUnlock()
	if err := p.interruption(by); err != nil {
		return message{}, err
	}
	worker, err := p.worker(by)
	if err != nil {
		return message{}, err
	}
	reply, err := exchange(p, by, worker, r, true)
	if err == nil && (reply.Failure == nil || !reply.Failure.Fatal) {
		keepIdle(worker)
	} else {
		worker.stop()
	}
	return reply, err
}

// interruption returns an error if the caller's context has ended or the script has been closed, and otherwise nil.
func (p *pool) interruption(by caller) error {
	if by.ctx.Err() == nil && p.lifetime.Err() != nil {
		return errClosed
	}
	return by.ctx.Err()
}

// A job is what a worker is sent: first the program, and then any number of requests.
type job interface {
	program | request
	// location describes the part of the script that the job runs, for use in an error. The origin is the file and line
	// of the function that gives the script's moves.
	location(origin string) string
}

// exchange sends a job to a worker, and returns the message that ends the job. That message also holds the answers of
// all the messages before it. If exchange returns an error, it has stopped the worker.
func exchange[J job](p *pool, by caller, worker *connection, sent J, showPrinted bool) (message, error) {
	stopWatchingCaller := context.AfterFunc(by.ctx, worker.hangUp)
	stopWatchingLifetime := context.AfterFunc(p.lifetime, worker.hangUp)
	_ = worker.out.Encode(sent) // If the worker has ended, await finds that out when it reads.
	reply, err := p.await(by, worker, showPrinted)
	callerGoesOn, scriptGoesOn := stopWatchingCaller(), stopWatchingLifetime()
	if err == nil && !reply.Done {
		reply.Failure = worker.stop().failure(p.Path, sent.location(p.shape.Origin))
	}
	if !callerGoesOn || !scriptGoesOn {
		// If a limit ended the work, the line that the script had reached is not the cause, and naming it would mislead.
		_, byLimit := errors.AsType[*limit.Error](context.Cause(by.ctx))
		if reply.Failure != nil && reply.Failure.Interrupted && by.ctx.Err() != nil && !byLimit {
			p.printOnce("stopped", Line{Text: reply.Failure.Text})
		}
		err = p.interruption(by)
	}
	if err != nil {
		worker.stop()
	}
	return reply, err
}

// await reads the worker's messages until one of them ends the job, and returns that message. If the worker ends first,
// await returns an empty message, in which Done is false.
func (p *pool) await(by caller, worker *connection, showPrinted bool) (message, error) {
	var answers numbers
	for {
		var m message
		if worker.in.Decode(&m) != nil {
			return message{}, nil
		}
		worker.ready = worker.ready || m.Ready
		for i := 0; showPrinted && i < len(m.Printed); i++ {
			p.printOnce("", Line{Text: m.Printed[i]})
		}
		if m.Note != nil {
			p.printOnce(m.Note.Topic, Line{m.Note.Text, true})
		}
		if answers == nil {
			answers = m.Answers
		} else {
			grown, err := memory.Grow(by.budget, answers, len(m.Answers))
			if err != nil {
				return message{}, err
			}
			answers = append(grown, m.Answers...)
		}
		if m.Done {
			m.Answers = answers
			return m, nil
		}
	}
}

// printOnce prints the line, unless something on the same topic has been printed before. A line with an empty topic is
// always printed.
func (p *pool) printOnce(topic string, line Line) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.print != nil && !p.printedTopics[topic] {
		p.print(line)
	}
	p.printedTopics[topic] = topic != ""
}

// errorOf turns a failure into an error. If the work has been interrupted, errorOf returns the interruption instead,
// because Ctrl-C may itself have caused the failure.
func (p *pool) errorOf(by caller, f *failure) error { return cmp.Or(p.interruption(by), f.err()) }
