package cli

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"nimpass/build"
	"nimpass/internal/ask"
	"nimpass/internal/draft"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/script"
	"nimpass/internal/words"
	"nimpass/schema"
)

const (
	// manyGames is the amount of work (games × rules × effort) above which atlas first says how long a game may take.
	manyGames = 20
	// secondsPerEffort is roughly how long a game takes if it spends the whole budget of --effort 1. It is the time of
	// "nimpass atlas 0.36", since the octal game 0.36 is such a game.
	secondsPerEffort = 5
)

type atlasCommand struct {
	spec    schema.AtlasSpec
	games   []string // the names of the games as typed, with ranges expanded
	scripts scriptFlags
	rules   []string
	write   writeFlags
}

// aboutGamesOfSums lists the games that an atlas takes, which are the games in which each move changes one heap.
const aboutGamesOfSums = `Games: nim, half, subtract:2,12,14, octal:0.77, kayles, dawsons-kayles, dawsons-chess,
       grundy, lasker, squares; your own script FILE.star that defines leaves(heap),
       or FILE.star:N=3..12, N=3..15..4 or N=3,7,11 for a family (see nimpass games)
`

func (*atlasCommand) manual() manual {
	return manual{
		name: "atlas", arguments: "[GAME...] [flags]",
		summary: "Solve games for heaps of any size, with proof, and write an atlas",
		maxArgs: math.MaxInt, takesRanges: true, makes: schema.Atlas{},
		about: aboutGamesOfSums + `Rules: restrictive, nonempty

For each game, atlas finds the values of single heaps, their periods, and the game's classes.
Boards are in one class if their plain values are equal, and no added heaps make their values differ.
A game is solved if its classes decide every board. Otherwise the atlas keeps what was proved:
the classes then decide only boards whose heaps are at most a certain size, called the reach.

Examples:
  nimpass atlas kayles -d k.db
  nimpass atlas --octals 2 -d octals.db
  nimpass atlas --subtractions 8 --max-classes 0 -d periods.db
  nimpass atlas mine.star:N=3..12 -d family.db

`}
}

func (c *atlasCommand) declare(flags *pflag.FlagSet) {
	c.spec = schema.DefaultAtlas()
	b := &c.spec.Budget
	flags.Func("game", "add this `GAME`; the same as giving it as an argument", c.addGame)
	repeatable(flags, "game")
	flags.Func("octals", "add every octal code of at most `D` digits", atLeastOne(&c.spec.Octals))
	flags.Func("subtractions", "add every subtraction game whose set is a subset of 1 to `M`",
		atLeastOne(&c.spec.Subtractions))
	rulesFlag(flags, &c.rules, c.spec.Rules[0])
	flags.Func("max-heap", fmt.Sprintf("search heaps of at most `N` counters (default %d)", b.MaxHeap),
		atLeastOne(&b.MaxHeap))
	classesHelp := fmt.Sprintf("find at most `C` classes for each game; "+
		"with 0, find only the values and periods of single heaps (default %d)", b.MaxClasses)
	flags.Func("max-classes", classesHelp, func(text string) (err error) {
		b.MaxClasses, err = input.Number(text)
		return err
	})
	flags.Func("effort", "multiply the work allowed for each game by `E` (default 1, which is a few seconds)",
		atLeastOne(&b.Effort))
	c.scripts.declare(flags)
	declareFrom(flags)
	c.write.declare(flags)
}

// addGame adds the named game to c.games. A range such as mine.star:N=3..12 adds one game for each value.
func (c *atlasCommand) addGame(text string) error {
	games, err := script.Expand(text)
	for i := 0; i < len(games) && err == nil; i++ {
		_, err = script.Name(games[i])
	}
	c.games = append(c.games, games...)
	return err
}

func (c *atlasCommand) run(ctx context.Context, s *session, typed commandLine) (err error) {
	if err := s.checkNotInput(typed.path, typed); err != nil {
		return err
	}
	for _, text := range typed.args {
		if err := c.addGame(text); err != nil {
			return hint.Usage(err)
		}
	}
	scripts := slices.DeleteFunc(slices.Sorted(slices.Values(c.games)), func(game string) bool {
		return !script.IsPath(game)
	})
	// Check the limit before loading any script, because loading that many scripts would take a minute.
	if count := len(slices.Compact(scripts)); count > script.FamilyLimit {
		return hint.Usagef("the command names %s, and the limit for one atlas is %s",
			words.Count(count, "script"), words.Number(script.FamilyLimit))
	}
	c.spec.Defined, err = c.scripts.load(ctx, s, typed, c.games...)
	if err != nil {
		return err
	}
	if err := requireRules(typed, "an atlas", c.spec.Defined); err != nil {
		return err
	}
	for _, game := range c.spec.Defined {
		c.spec.Games = append(c.spec.Games, game.String())
	}
	if c.rules != nil {
		c.spec.Rules = c.rules
	}
	if len(c.spec.Games)+c.spec.Octals+c.spec.Subtractions == 0 {
		return hint.With(hint.Usagef("atlas needs a game, --octals or --subtractions"),
			hint.Run(ask.WithFileFlag(draft.UnusedName(typed.path), hint.Command{"nimpass", "atlas", "kayles"})))
	}
	games, err := c.spec.List()
	if err != nil {
		return hint.Usage(err)
	}
	start, bar := time.Now(), s.newProgress(c.write.quiet)
	bar.unit = "games"
	// The time of a search cannot be predicted, but the budget gives an upper bound for each game.
	charts, effort := len(games)*len(c.spec.Rules), c.spec.Budget.Effort
	if charts*effort > manyGames && c.spec.Budget.MaxClasses > 0 {
		bar.opening = fmt.Sprintf("Solving %s. Most take a moment, but a hard game takes roughly %d seconds.",
			words.Count(charts, "game"), effort*secondsPerEffort)
	}
	atlas, err := build.Atlas(ctx, typed.path, c.spec, s.buildOptions(typed, c.write, bar))
	bar.clear()
	if err != nil || c.write.quiet {
		return explainExistingFile(ctx, err, typed, "")
	}
	return s.reportBuilt(ctx, atlas, start)
}
