package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// A Site serves one file on a port of the loopback address.
type Site struct {
	path     string
	listener net.Listener
	gate     *gate
}

// Listen opens the port, or any free port if port is 0. The site answers once [Site.Serve] is called.
func Listen(path string, port int) (*Site, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	_, chosen, err := net.SplitHostPort(listener.Addr().String())
	return &Site{path, listener, newGate(path, chosen)}, err
}

// NeedsKey reports whether a visitor needs a key, because not every user of this computer can read the file.
func (s *Site) NeedsKey() bool { return s.gate.isPrivate }

// Address returns the address of the first page, with the key if one is needed.
func (s *Site) Address() string { return s.addressWith(s.gate.key) }

// SingleUseAddress is like Address, but its key works for one visit only.
func (s *Site) SingleUseAddress() string { return s.addressWith(s.gate.singleUse) }

func (s *Site) addressWith(key string) string {
	return "http://" + s.listener.Addr().String() + "/" + s.gate.query(key)
}

// Serve answers requests, with the default limits, until ctx ends. It returns once every request has cleaned up.
func (s *Site) Serve(ctx context.Context) error {
	var running sync.RWMutex // each request holds it for reading
	pages := s.gate.protect(Handler(s.path, DefaultLimits()))
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			running.RLock()
			defer running.RUnlock()
			pages.ServeHTTP(w, r)
		}),
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	// Closing the server makes server.Serve return, which reports the outcome.
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	running.Lock() // The requests have been cancelled, but Close does not wait for them.
	return nil
}
