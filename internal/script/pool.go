package script

import (
	"bufio"
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"sync"
	"time"

	"nimpass/internal/machine"
)

// WorkerCommand is the argument with which this program is started as a worker.
const WorkerCommand = "script-worker"

// startWorker is how a script is started. A program that only imports nimpass cannot be started as a worker, so
// there a goroutine stands in for one, without the limits on time and memory.
var startWorker = startGoroutine

// UseProcesses has scripts run in processes of their own. The program must call [Work] when it gets [WorkerCommand].
func UseProcesses() { startWorker = startProcess }

// A connection is the parent's end of a worker.
type connection struct {
	out *gob.Encoder
	in  *gob.Decoder
	// hangUp tells the worker to stop. One that is in a call first says where it is.
	hangUp func()
	// wait returns what the worker wrote as it ended.
	wait func() string
}

func startGoroutine() (*connection, error) {
	theirIn, ourOut := io.Pipe()
	ourIn, theirOut := io.Pipe()
	go func() {
		serve(theirIn, theirOut, false)
		_, _ = theirIn.Close(), theirOut.Close() // Closing a pipe cannot fail.
	}()
	return &connection{gob.NewEncoder(ourOut), gob.NewDecoder(ourIn), func() { _ = ourOut.Close() }, func() string { return "" }}, nil
}

// lastWords is how long a worker may take to say where it was stopped.
const lastWords = time.Second

func startProcess() (*connection, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	process, stderr := exec.Command(self, WorkerCommand), &firstBytes{}
	process.Stderr = stderr
	out, _ := process.StdinPipe() // If these fail, so does Start.
	in, _ := process.StdoutPipe()
	if err := process.Start(); err != nil {
		return nil, err
	}
	wait := sync.OnceValue(func() string {
		_ = process.Wait() // What it wrote tells more.
		return string(*stderr)
	})
	return &connection{gob.NewEncoder(out), gob.NewDecoder(bufio.NewReaderSize(in, 1<<16)), func() {
		_ = out.Close() // It may have ended already.
		time.AfterFunc(lastWords, func() {
			_ = process.Process.Kill()
			wait()
		})
	}, wait}, nil
}

// firstBytes keeps the start of a crash, which names its cause.
type firstBytes []byte

func (f *firstBytes) Write(p []byte) (int, error) {
	*f = append(*f, p[:min(len(p), 4096-len(*f))]...)
	return len(p), nil
}

// A pool has the workers of one script. It starts them as they are needed, up to one for each core.
type pool struct {
	program
	ctx    context.Context
	origin string

	places chan struct{} // one is taken for each worker that is busy
	idle   chan *connection

	mu    sync.Mutex // guards both
	print func(line string)
	told  map[string]bool
}

func newPool(ctx context.Context, script program, print func(line string)) *pool {
	cores := runtime.GOMAXPROCS(0)
	return &pool{program: script, ctx: ctx, origin: script.Path, print: print, told: make(map[string]bool),
		places: make(chan struct{}, cores), idle: make(chan *connection, cores)}
}

// adopt keeps the first worker. Each further one runs the top level again, so there are none if that needs much memory.
func (p *pool) adopt(first *connection, s shape) {
	if s.Bytes*float64(cap(p.places)) > machine.FreeMemory()/2 {
		p.places = make(chan struct{}, 1)
	}
	p.origin = s.Origin
	p.idle <- first
}

// start has a new worker run the top level. What that prints is shown only the first time.
func (p *pool) start(how func() (*connection, error), first bool) (*connection, shape, error) {
	c, err := how()
	if err != nil {
		return nil, shape{}, fmt.Errorf("cannot start a process for %s: %w", p.Path, err)
	}
	context.AfterFunc(p.ctx, c.hangUp)
	_ = c.out.Encode(p.program) // If the worker has ended, the reading tells.
	m, crash := p.await(c, first)
	if crash != "" {
		m.Failure = crashed(p.Path+": at its top level", crash)
	}
	if m.Failure != nil {
		c.hangUp()
		return nil, shape{}, p.refusal(m.Failure)
	}
	return c, m.Shape, nil
}

// ask makes the calls of a request, in one worker.
func (p *pool) ask(r request) (numbers, error) {
	answers, crash, err := p.try(r)
	switch {
	case crash == "":
		return answers, err
	case len(r.Arguments) == 1 || p.ctx.Err() != nil:
		return nil, p.refusal(crashed(p.origin+": in "+r.String(), crash))
	}
	for n := range r.Arguments { // A crash does not tell which call it was in, so each is tried alone.
		answer, err := p.ask(r.only(n))
		if err != nil {
			return nil, err
		}
		answers = append(answers, answer...)
	}
	return answers, nil
}

// try returns the answers, or else an error, or else the cause with which the worker crashed.
func (p *pool) try(r request) (answers numbers, crash string, err error) {
	p.places <- struct{}{}
	defer func() { <-p.places }()
	var c *connection
	select {
	case <-p.ctx.Done():
		return nil, "", p.ctx.Err()
	case c = <-p.idle:
	default:
		c, _, err = p.start(startWorker, false)
		if err != nil {
			return nil, "", err
		}
	}
	_ = c.out.Encode(r) // If the worker has ended, the reading tells.
	m, crash := p.await(c, true)
	if crash != "" || m.Failure != nil && m.Failure.Fatal {
		c.hangUp()
	} else {
		p.idle <- c
	}
	if m.Failure != nil {
		return nil, "", p.refusal(m.Failure)
	}
	return m.Answers, crash, nil
}

// fatalError finds the cause in what Go's runtime writes as it ends a program.
var fatalError = regexp.MustCompile(`fatal error: (?:runtime: )?(.+)`)

// await returns the message that ends a job, or else the cause with which the worker crashed.
func (p *pool) await(c *connection, showPrinted bool) (m message, crash string) {
	for !m.Done {
		m = message{}
		if c.in.Decode(&m) != nil {
			if cause := fatalError.FindStringSubmatch(c.wait()); cause != nil {
				return message{}, cause[1]
			}
			return message{}, "its process was ended, as one is that takes too much memory"
		}
		if showPrinted {
			p.tell("", m.Printed...)
		}
		if m.Note != nil {
			p.tell(m.Note.Topic, "Note: "+m.Note.Text)
		}
	}
	return m, ""
}

// tell prints the lines, unless something on that topic has been told. A blank topic is none.
func (p *pool) tell(topic string, lines ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := 0; i < len(lines) && p.print != nil && !p.told[topic]; i++ {
		p.print(lines[i])
	}
	p.told[topic] = topic != ""
}

// refusal returns the error of a failure. After Ctrl-C that is the end of the context, and a line says where it came.
func (p *pool) refusal(f *failure) error {
	if p.ctx.Err() == nil {
		return f.err()
	}
	if f.Advice == "" {
		p.tell("stopped", f.Text)
	}
	return p.ctx.Err()
}

func crashed(place, cause string) *failure {
	return &failure{Text: place + ": it ended the interpreter: " + cause, Advice: tooMuch, Fatal: true}
}

const tooMuch = "mend the script: look for a list, a number or a nesting that is far larger than you meant"
