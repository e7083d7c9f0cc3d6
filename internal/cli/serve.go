package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"runtime"

	"github.com/spf13/pflag"

	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/web"
)

type serveCommand struct {
	port int
	open bool
}

func (*serveCommand) manual() manual {
	return manual{name: "serve", arguments: "[flags]", summary: "Explore a file in your browser",
		about: `serve starts a web server, prints its address, and runs until you press Ctrl-C.
Only this computer can reach the server. If not every user of this computer can read the file,
the address has a key, without which the server shows nothing.

`}
}

func (c *serveCommand) declare(flags *pflag.FlagSet) {
	c.port = 8123
	help := fmt.Sprintf("listen on port `N`; 0 picks any free port (default %d)", c.port)
	flags.Func("port", help, func(text string) (err error) {
		c.port, err = input.Number(text)
		if c.port > math.MaxUint16 {
			return fmt.Errorf("the highest port is %d", math.MaxUint16)
		}
		return err
	})
	flags.BoolVar(&c.open, "open", false, "open the first page in your browser")
}

func (c *serveCommand) run(ctx context.Context, s *session, typed commandLine) error {
	open, err := s.file.Open(ctx)
	if err != nil {
		return err
	}
	site, err := web.Listen(typed.path, c.port)
	if err != nil {
		return hint.With(fmt.Errorf("cannot listen on port %d, which may be in use: %w", c.port, errors.Unwrap(err)),
			hint.Run(ask.WithFileFlag(typed.path, typed.with("port", "0").command())))
	}
	if err := s.print(site.Address() + "\n"); err != nil {
		return err
	}
	s.notef("Serving %s: %s. Ctrl-C stops it.", typed.path, open.About.Summary())
	if site.NeedsKey() {
		s.notef("The address has a key, because not every user of this computer can read the file.")
	}
	if c.open {
		go s.browse(site)
	}
	return site.Serve(ctx)
}

// browse opens the site in the user's browser, or prints a note if that fails.
func (s *session) browse(site *web.Site) {
	opener := []string{"xdg-open"}
	switch runtime.GOOS {
	case "darwin":
		opener = []string{"open"}
	case "windows":
		opener = []string{"rundll32", "url.dll,FileProtocolHandler"}
	}
	if err := exec.Command(opener[0], append(opener[1:], site.SingleUseAddress())...).Run(); err != nil {
		s.notef("No browser opened (%v). Open %s yourself.", err, site.Address())
	}
}
