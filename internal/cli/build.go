package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"nimpass/build"
	"nimpass/engine"
	"nimpass/internal/input"
	"nimpass/queries"
	"nimpass/schema"
)

const aboutBuild = `Games: nim, half, subtract:2,12,14, octal:0.77, kayles, dawsons-kayles, dawsons-chess
Rules: plain, permissive, restrictive, nonempty, no_repeat, per_player,
       and permissive_N, restrictive_N, nonempty_N, no_repeat_N for N passes (2 to 8)

Examples:
  nimpass build --max-heap 255 -d big.db
  nimpass build --max-heap 4095 --max-value 0 -d losses.db
  nimpass build --game kayles --max-counters 20 -d kayles.db

`

func (c *call) build(ctx context.Context, args []string) error {
	flags, problem := c.flags(), engine.Problem{Game: engine.Nim()}
	problemFlags(flags, &problem)
	force := flags.Bool("force", false, "replace an existing file")
	dryRun := flags.Bool("dry-run", false, "give the positions, disk and memory, and build nothing")
	quiet := flags.BoolP("quiet", "q", false, "print nothing but errors")
	if err := c.parse(flags, args, 0, aboutBuild); err != nil {
		return err
	}
	applyDefaults(&problem)
	if err := problem.Check(); err != nil && !errors.Is(err, engine.ErrTooLarge) {
		if problem.Game.Splits() && problem.Bounds.Heaps > 0 {
			return usagef("%w\ntry: nimpass build --game %s --max-counters 20%s", err, problem.Game, dbFlag(c.path))
		}
		return usageError{err}
	}
	if *dryRun {
		return c.dryRun(problem, *force)
	}

	start, bar := time.Now(), c.newProgress(*quiet)
	meta, err := build.Build(ctx, c.path, problem, build.Options{Force: *force, Progress: bar.update})
	bar.clear()
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w\ntry: --force to replace it, or -d with another name", err)
	}
	if err != nil || *quiet {
		return err
	}
	return c.summarise(meta, time.Since(start))
}

func problemFlags(flags *pflag.FlagSet, p *engine.Problem) {
	flags.Func("game", "the `GAME` (default nim)", func(text string) (err error) {
		p.Game, err = engine.ParseGame(text)
		return err
	})
	flags.Func("rules", "the pass `RULES`, with commas (default restrictive,permissive)", func(text string) error {
		names := strings.Fields(strings.NewReplacer(",", " ", ";", " ").Replace(text))
		if len(names) == 0 {
			return errors.New("no rule is named")
		}
		for _, name := range names {
			rule, err := engine.ParseRule(name)
			if err != nil {
				return err
			}
			p.Rules = append(p.Rules, rule.Name)
		}
		return nil
	})
	bound := func(into *int) func(string) error {
		return func(text string) (err error) {
			if *into, err = input.Number(text); err == nil && *into == 0 {
				return errors.New("the bound must be at least 1")
			}
			return err
		}
	}
	flags.Func("heaps", "at most `K` heaps (default 3)", bound(&p.Bounds.Heaps))
	flags.Func("max-heap", "at most `N` counters in a heap (default 7)", bound(&p.Bounds.MaxHeap))
	flags.Func("max-counters", "at most `N` counters in all; the two defaults above then lapse", bound(&p.Bounds.MaxCounters))
	flags.Func("max-value", "keep only positions worth at most `V` under one rule (default restrictive); 0 keeps the losses", func(text string) (err error) {
		p.Partial = true
		p.MaxValue, err = input.Value(text)
		return err
	})
}

func applyDefaults(p *engine.Problem) {
	if b := &p.Bounds; b.MaxCounters == 0 {
		b.Heaps, b.MaxHeap = cmp.Or(b.Heaps, 3), cmp.Or(b.MaxHeap, 7)
	}
	if p.Rules == nil {
		p.Rules = []string{"restrictive"}
		if !p.Partial {
			p.Rules = append(p.Rules, "permissive")
		}
	}
}

func (c *call) dryRun(problem engine.Problem, force bool) error {
	cost, err := build.Plan(c.path, problem)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("Would build %s: %s.\nThat needs %s.\n", c.path, describe(cost.Spec), cost)
	if problem.Partial {
		text += "The size of a partial file is only an estimate until it is solved.\n"
	}
	if _, err := os.Lstat(c.path); err == nil && !force {
		text += "That file exists, so the build needs --force or another name.\n"
	}
	return c.print(text)
}

func count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(n) + " " + noun
}

// describe puts a dataset in one line.
func describe(s schema.Spec) string {
	return fmt.Sprintf("%s, %s; rules %s", s.Game, s.Bounds(), strings.Join(s.Rules, ", "))
}

func (c *call) summarise(m schema.Meta, took time.Duration) error {
	facts := []string{count(m.Positions, "position")}
	next := "witnesses"
	if !m.Partial {
		facts = append(facts, count(m.Moves, "move"))
	}
	if m.MovesDerived {
		facts[1] += " (as a view)"
	}
	if rule, _ := m.Rule(m.Rules[0]); m.Partial || !rule.HasValues {
		next = "losses"
	} else if m.Slots() == 1 {
		next = "sequence"
	}
	if m.Rules[0] != queries.DefaultRule(m) {
		next += " --rule " + m.Rules[0]
	}
	if info, err := os.Stat(c.path); err == nil {
		facts = append(facts, humanize.IBytes(uint64(info.Size())))
	}
	if c.printer.Width > 0 { // in a pipe, the same build prints the same
		facts = append(facts, fmt.Sprintf("%.1f s", took.Seconds()))
	}
	if err := c.print(fmt.Sprintf("Built %s: %s.\n%s. All checks passed.\n", c.path, describe(m.Spec), strings.Join(facts, ", "))); err != nil {
		return err
	}
	c.say("try: nimpass query %s%s", next, dbFlag(c.path))
	return nil
}
