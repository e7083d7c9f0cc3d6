package cli

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/output"
	"nimpass/internal/script"
	"nimpass/internal/states"
)

type solveCommand struct {
	games     []string          // the names as typed: games[0] is from --game, and the rest are from --with
	with      []engine.Position // with[i] holds the heaps of games[i+1]
	scripts   scriptFlags
	rules     []string
	everyTurn bool
	target    *int
	quiet     bool
}

func (*solveCommand) manual() manual {
	return manual{
		name: "solve", arguments: "POSITION [flags]", summary: "Solve one position, without building a file",
		maxArgs: math.MaxInt, printsRows: true,
		about: aboutGames + aboutRules + `
The outcome is for the player about to move. A winning turn is shown as the position to move to,
or as "pass".

Examples:
  nimpass solve 1+2+1000
  nimpass solve 30+1000000000000000
  nimpass solve 2+5 --target 10
  nimpass solve 1000+2000+3000 --game kayles
  nimpass solve 4,3,13 --game chocolate
  nimpass solve 3+5 --with kayles=7 --rules restrictive,permissive

`}
}

func (c *solveCommand) declare(flags *pflag.FlagSet) {
	c.games = []string{""}
	flags.Func("game", "the `GAME` (default nim, or the game of the file that -d names)", func(text string) error { return gameFlag(&c.games[0])(text) })
	const withHelp = "add heaps of another game to the board, as `GAME=POSITION`; may be repeated"
	flags.Func("with", withHelp, func(text string) error {
		at := strings.LastIndex(text, "=") // The game may contain "=" too, as in mine.star:P=4.
		if at < 0 {
			return fmt.Errorf("%q is not GAME=POSITION, as in kayles=3+4", text)
		}
		if _, err := script.Name(text[:at]); err != nil {
			return err
		}
		position, err := input.Position(text[at+1:])
		c.games, c.with = append(c.games, text[:at]), append(c.with, position)
		return err
	})
	repeatable(flags, "with")
	rulesFlag(flags, &c.rules, "own if the game's script defines may_pass, or else restrictive")
	flags.BoolVar(&c.everyTurn, "options", false, "list every legal turn instead of the position's value")
	flags.Func("target", "find the Nim heap to add to the board so that its value is `V`", func(text string) error {
		value, err := input.Value(text)
		c.target = &value
		if value > input.LargestHeap {
			return fmt.Errorf("%d is too large: the limit is %d", value, input.LargestHeap)
		}
		return err
	})
	c.scripts.declare(flags)
	flags.BoolVarP(&c.quiet, "quiet", "q", false, "show no progress")
}

func (c *solveCommand) run(ctx context.Context, s *session, typed commandLine) error {
	if len(typed.args) == 0 {
		return hint.With(hint.Usagef("solve needs a POSITION"), hint.Run(typed.command().With("1+2+7")))
	}
	if c.everyTurn && c.target != nil {
		return hint.Usagef("give --options or --target, not both")
	}
	games, fromFile, err := c.load(ctx, s, typed)
	if err != nil {
		return err
	}
	text := strings.Join(typed.args, " ") // The shell splits "1 + 2" into three arguments.
	start, err := c.start(games, text)
	if err != nil {
		return err
	}
	s.printNotes(ask.OrderNotes(games[0], text)...)
	if !c.quiet {
		s.printNotes(ask.QuickerStart(start)...)
	}
	bar := s.newProgress(c.quiet)
	bar.unit = "positions"
	rows, notes, err := c.solve(ctx, start, bar.update)
	bar.clear()
	if err != nil {
		return err
	}
	err = s.printRows(rows)
	s.printNotes(append(notes, fromFile...)...)
	return err
}

// load loads the games, and sets c.rules if no rule was named. If -d names a file, its game and its rule are the
// defaults, and a note then names the game.
func (c *solveCommand) load(ctx context.Context, s *session,
	typed commandLine) (games []engine.Game, notes []hint.Note, err error) {
	var gamesOfFile []string
	if typed.pathGiven {
		open, err := s.file.Open(ctx)
		if err != nil {
			return nil, nil, err
		}
		gamesOfFile = s.file.As(open.About).Games(ctx)
	}
	if c.games[0] == "" && gamesOfFile != nil {
		c.games[0] = gamesOfFile[0]
		notes = append(notes, hint.Notef("This is for %s, which comes from %s.", c.games[0], typed.path))
	}
	games, err = c.scripts.load(ctx, s, typed, c.games...)
	if err == nil && c.with != nil {
		err = requireRules(typed, "a board with --with", games)
	} else if err == nil && c.target != nil {
		err = requireRules(typed, "--target", games)
	}
	switch {
	case err != nil || c.rules != nil:
	case slices.Contains(gamesOfFile, games[0].String()) && !script.IsPath(c.games[0]):
		c.rules = []string{s.file.DefaultRule(ctx)}
	default:
		c.rules = []string{ask.DefaultRuleOf(games[0])}
	}
	return games, notes, err
}

// start parses the typed position: as a state if games[0] is a game of states, and otherwise as heaps, to which it adds
// the heaps of --with. It refuses --with and --target for a game whose boards are not sums of their heaps.
func (c *solveCommand) start(games []engine.Game, typed string) (ask.Start, error) {
	for _, game := range games {
		if err := engine.CheckSum(game, "--with"); err != nil && c.with != nil {
			return nil, err
		}
	}
	if err := engine.CheckSum(games[0], "--target"); err != nil && c.target != nil {
		return nil, err
	}
	if coordinates := states.Coordinates(games[0]); coordinates != nil {
		state, err := input.State(typed, coordinates)
		if err != nil {
			return nil, hint.Usage(err)
		}
		return ask.StateStart{Game: games[0], State: state}, nil
	}
	position, err := input.Position(typed)
	if err != nil {
		return nil, hint.Usage(err)
	}
	var board ask.BoardStart
	for i, heaps := range append([]engine.Position{position}, c.with...) {
		board = append(board, engine.Part{Game: games[i], Heaps: heaps})
	}
	return board, nil
}

func (c *solveCommand) solve(ctx context.Context, start ask.Start,
	progress engine.Progress) (output.Rows, []hint.Note, error) {
	switch board, _ := start.(ask.BoardStart); {
	case c.target != nil:
		rows, err := ask.SolveTarget(ctx, engine.Board(board), c.rules, *c.target, progress)
		return rows, nil, err
	case c.everyTurn:
		return ask.SolveTurns(ctx, start, c.rules, progress)
	}
	return ask.Solve(ctx, start, c.rules, progress)
}
