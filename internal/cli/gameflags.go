package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"nimpass/build"
	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/draft"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/states"
)

const aboutGames = `Games: nim, half, subtract:2,12,14, octal:0.77, kayles, dawsons-kayles, dawsons-chess,
       chomp, grundy, lasker, moore, squares, wythoff;
       chocolate, chomp3, queen and ryuo, whose positions are states (lists of coordinates), not heaps;
       your own script FILE.star, or FILE.star:P=4 to set its constant P (see nimpass games)
`

const aboutRules = `Rules: plain, permissive, restrictive, nonempty, no_repeat, per_player, misere, misere_restrictive;
       permissive_N, restrictive_N, nonempty_N and no_repeat_N, which allow N passes (2 to 8);
       own, under which the function may_pass in the game's script says when a pass is legal
`

const aboutRuleFlag = "the pass `RULE` (default own if the file was made for it, or else restrictive, " +
	"or else the file's first rule)"

// rulesFlag declares --rules, which appends each named rule to *into unless it is already there. The defaults are only
// shown in the help: *into is left alone if the flag is not given.
func rulesFlag(flags *pflag.FlagSet, into *[]string, defaults string) {
	flags.Func("rules", "the pass `RULES`, separated by commas (default "+defaults+")", func(text string) error {
		names := strings.Fields(strings.NewReplacer(",", " ", ";", " ").Replace(text))
		if len(names) == 0 {
			return errors.New("no rule is named")
		}
		for _, name := range names {
			rule, err := engine.ParseRule(name)
			if err != nil {
				return err
			}
			if !slices.Contains(*into, rule.Name) {
				*into = append(*into, rule.Name)
			}
		}
		return nil
	})
	repeatable(flags, "rules")
}

// requireRules returns a usage error if the script of one of the games defines a pass of its own, and no rules were
// named. It is for work, such as "an atlas", that cannot use the rule own, and would otherwise solve another pass.
func requireRules(typed commandLine, work string, games []engine.Game) error {
	own := slices.IndexFunc(games, func(game engine.Game) bool { return ask.DefaultRuleOf(game) == "own" })
	if own < 0 || typed.has("rules") {
		return nil
	}
	return hint.With(hint.Usagef("%s defines may_pass, but %s cannot use a script's own pass", games[own], work),
		hint.Hint{
			Commands: []hint.Command{typed.with("rules", "restrictive").whole()},
			Remark:   "That ignores may_pass, and uses the pass of the rule restrictive.",
		},
		hint.Advice("nimpass build, or nimpass solve without --with and --target, which do use may_pass"))
}

// atLeastOne returns the parser of a flag whose value is a whole number of at least 1. The parser stores the number in
// *into.
func atLeastOne(into *int) func(string) error {
	return func(text string) (err error) {
		*into, err = input.Number(text)
		if err == nil && *into == 0 {
			return errors.New("it must be at least 1")
		}
		return err
	}
}

// boundFlags declares --heaps, --max-heap and --max-counters. The defaults are only shown in the help: a bound that is
// not given stays 0.
func boundFlags(flags *pflag.FlagSet, into *engine.Bounds, defaults engine.Bounds) {
	flags.Func("heaps", fmt.Sprintf("at most `K` heaps (default %d)", defaults.Heaps), atLeastOne(&into.Heaps))
	flags.Func("max-heap", fmt.Sprintf("at most `N` counters in a heap (default %d)", defaults.MaxHeap),
		atLeastOne(&into.MaxHeap))
	flags.Func("max-counters", "at most `N` counters in total; --heaps and --max-heap then apply only if given",
		atLeastOne(&into.MaxCounters))
}

// problemFlags are the flags that say what to solve.
type problemFlags struct {
	engine.Problem
	game    string   // the value of --game, as typed
	box     *string  // the value of --box, as typed, or nil
	starts  []string // each value of --start, as typed; parsing a state needs the game's coordinates
	scripts scriptFlags
}

func (p *problemFlags) declare(flags *pflag.FlagSet) {
	flags.Func("game", "the `GAME` (default nim)", gameFlag(&p.game))
	rulesFlag(flags, &p.Rules, "restrictive,permissive, after own if the game's script defines may_pass")
	boundFlags(flags, &p.Bounds, ask.DefaultSpec().Limits())
	const boxHelp = "in a game of states, start from every state with no coordinate larger than in `STATE`; " +
		"replaces --max-heap"
	flags.Func("box", boxHelp, func(text string) error {
		p.box = &text
		return nil
	})
	flags.StringArrayVar(&p.starts, "start", nil,
		"in a game of states, start from this `STATE`; repeat the flag to start from several")
	repeatable(flags, "start")
	const maxValueHelp = "keep only positions whose value is at most `V`, so 0 keeps the losses; " +
		"--rules may then name only one rule (default own or restrictive)"
	flags.Func("max-value", maxValueHelp, func(text string) (err error) {
		p.Partial = true
		p.MaxValue, err = input.Value(text)
		return err
	})
	p.scripts.declare(flags)
}

// load loads the game of --game into p.Game, and then parses the states of --box and --start.
func (p *problemFlags) load(ctx context.Context, s *session, typed commandLine) error {
	games, err := p.scripts.load(ctx, s, typed, p.game)
	if err != nil {
		return err
	}
	p.Game = games[0]
	coordinates := states.Coordinates(p.Game)
	if coordinates == nil && (p.box != nil || p.starts != nil) {
		return hint.Usagef("--box and --start are for a game of states, and %s is a game of heaps", p.Game)
	}
	if p.box != nil {
		p.Box, err = input.State(*p.box, coordinates)
	}
	for _, text := range p.starts {
		start, errStart := input.State(text, coordinates)
		p.Starts, err = append(p.Starts, start), cmp.Or(err, errStart)
	}
	if err != nil {
		return hint.Usage(err)
	}
	return nil
}

// given reports whether any flag that describes the problem, from --game to --max-value, was given.
func (p problemFlags) given() bool {
	return p.game != "" || p.Rules != nil || p.Bounds != engine.Bounds{} || p.Partial ||
		p.box != nil || p.starts != nil
}

// size returns the cost of the problem, as estimated by plan. If the problem is refused, the error suggests the same
// command line with bounds that would be accepted; finish turns that command line into the suggested command.
//
// writeErr is the error of an attempt to write the file, or nil if there was no attempt. If that attempt found a move
// that leaves the bounds, size returns that error with the suggestion added.
func (p problemFlags) size(typed commandLine, writeErr error, plan func(engine.Problem) (build.Cost, error),
	finish func(commandLine) hint.Command) (build.Cost, error) {
	if err := p.checkMaxValue(typed, finish); err != nil {
		return build.Cost{}, err
	}
	retype := func(b engine.Bounds) hint.Command {
		names := []string{"heaps", "max-heap", "max-counters"}
		typed = typed.without(names...)
		for i, bound := range []int{b.Heaps, b.MaxHeap, b.MaxCounters} {
			if bound > 0 {
				typed = typed.with(names[i], strconv.Itoa(bound))
			}
		}
		return finish(typed)
	}
	sizer := ask.Sizer{Typed: p.Problem, Plan: plan, Retype: retype}
	if writeErr != nil {
		return sizer.AfterFailure(writeErr)
	}
	return sizer.Cost()
}

// checkMaxValue refuses --max-value under a rule that has only wins and losses, such as misere. The error suggests the
// same command without --max-value and, for build, also an export to Parquet, which is much smaller.
func (p problemFlags) checkMaxValue(typed commandLine, finish func(commandLine) hint.Command) error {
	if !p.Partial || len(p.Rules) != 1 {
		return nil
	}
	if rule, _ := engine.ParseRule(p.Rules[0]); rule.HasValues {
		return nil
	}
	whole := typed.without("max-value")
	hints := []hint.Hint{hint.Run(finish(whole))}
	if typed.name == "build" {
		export := whole.withScriptSource().without("force", "no-additions").with("out", draft.UnusedName("positions.parquet"))
		export.name = "export"
		if !isStoredScript(typed.value("game")) {
			export = export.without("from")
		}
		hints = append(hints, hint.Hint{
			Commands: []hint.Command{export.command()},
			Remark:   "That writes the same positions as Parquet, in a small fraction of the space.",
		})
	}
	const text = "%s has only wins and losses, and no values for --max-value to limit. " +
		"A file under this rule keeps all positions"
	return hint.With(hint.Usagef(text, p.Rules[0]), hints...)
}
