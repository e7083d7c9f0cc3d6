package ask

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/internal/reach"
	"nimpass/internal/states"
	"nimpass/queries"
)

// This file suggests nimpass solve for a question that the open file cannot answer. For Nim with a very large heap,
// solve needs a sheet: the proved values of the rest of the board, called the fixed board, with one more heap of any
// size (see [engine.Sheet]).

// These limits say how far the full search for sheets in nimpass solve goes, which is further than the brief search in
// [engine.Board.Check]. The full search finds the sheet of a single fixed heap of up to maxSheetHeap, and never tries a
// fixed board of more than maxSheetCounters counters. It counts steps and not time, so the limits are the same on every
// machine.
//
// TestSolveReachesTheFurthestSheet checks maxSheetHeap against the search. maxSheetCounters repeats a limit that the
// engine sets.
const maxSheetHeap, maxSheetCounters = 56, 64

// solveHints suggests the nimpass solve command that answers a question about one position, if solve would accept it.
// inFull reports whether that command gives everything that was asked for. If it gives less, the hint's remark says
// what it does give.
func (r request) solveHints(ctx context.Context) (hints []hint.Hint, inFull bool) {
	q, gives := r.question, r.question.Header.Gives
	part, rules := engine.Part{Game: r.game, Heaps: q.position("heaps")}, []string{r.rule()}
	if gives == queries.GivesMissingHeap {
		rule, _ := engine.ParseRule(r.rule())
		value, _ := q.number("value")
		hints = targetHints(ctx, part, rule, value, q.Flags)
		return hints, hints != nil
	}
	if !r.playable || gives != queries.GivesValue && !q.listsTurns() {
		return nil, false
	}
	if gives == queries.GivesValue && q.values["rule"] == "" {
		rules = r.rules
	}
	if engine.HasStates(r.game) {
		hints = r.solveStateHints(rules)
		return hints, hints != nil
	}
	findsValues, refusal := engine.Board{part}.Check(ctx, rules, solveMemory())
	// In Nim, the outcome of a board follows from the sheet of the board without its two largest heaps.
	fixed := part.Heaps[:max(0, len(part.Heaps)-2)]
	onSheets := r.game == engine.Nim() && len(fixed) > 0 && slices.Max(fixed) <= maxSheetHeap &&
		!slices.ContainsFunc(withPlain(rules), func(rule engine.Rule) bool { return rule.Laws().Like == "" })
	command, remark := solveCommand(r.game, part.Heaps.String(), rules), ""
	switch {
	case findsValues && gives == queries.GivesValue:
	case findsValues && engine.Board{part}.CheckTurns() == nil:
		command = command.With("--options")
	case gives == queries.GivesTurns, refusal != nil && (!onSheets || fixed.Counters() > maxSheetCounters):
		return nil, false
	case refusal != nil && len(fixed) > 1:
		const text = "No command is sure to answer this. The answer needs a repeating pattern in the values as the " +
			"largest heap grows. A brief search did not find that pattern, but nimpass solve searches for longer and " +
			"may find it."
		return []hint.Hint{{Remark: text}}, false
	case gives == queries.GivesValue:
		remark = "That command gives the outcome and a winning turn, and also the value if it can be computed."
	default:
		remark = "That command gives only the smallest winning turn."
	}
	hints = []hint.Hint{{Commands: []hint.Command{command.With(q.Flags...)}, Remark: remark}}
	for _, quicker := range QuickerStart(BoardStart{part}) {
		hints = append(hints, hint.Hint{Remark: quicker.Text})
	}
	return hints, remark == ""
}

// solveStateHints is solveHints for a shipped game of states. No move in those games raises a coordinate, so
// states.Volume bounds the number of positions that play can reach.
func (r request) solveStateHints(rules []string) []hint.Hint {
	definition, _ := engine.DefinitionOf(r.game)
	state, _ := input.State(r.question.values["heaps"], definition.Coordinates) // It is already normalized.
	legal := []bool{true}
	if definition.Legal != nil {
		legal, _ = definition.Legal([][]int{state})
	}
	problem := engine.Problem{Game: r.game, Rules: rules, Starts: [][]int{state}}
	if problem.Check() != nil || !slices.Contains(legal, true) || states.Volume(state) > reach.PointLimit {
		return nil
	}
	command := solveCommand(r.game, formatForShell(reach.FormatState(state)), rules)
	if r.question.listsTurns() {
		command = command.With("--options")
	}
	return []hint.Hint{hint.Run(command.With(r.question.Flags...))}
}

// targetHints suggests the nimpass solve --target command that finds the one extra heap which gives the known heaps the
// wanted value. It returns nil if solve would not accept that command.
func targetHints(ctx context.Context, known engine.Part, rule engine.Rule, value int, flags []string) []hint.Hint {
	rules := []string{rule.Name}
	if known.Game != engine.Nim() || rule.Laws().Like == "" || value > input.LargestHeap {
		return nil
	}
	if findsValues, _ := withNimHeap(engine.Board{known}, value).Check(ctx, rules, solveMemory()); !findsValues {
		return nil
	}
	command := solveCommand(known.Game, known.Heaps.String(), rules).With("--target", strconv.Itoa(value))
	return []hint.Hint{hint.Run(command.With(flags...))}
}

// solveCommand returns the command that solves the position. It omits the flags that have their default values.
func solveCommand(game engine.Game, position string, rules []string) hint.Command {
	return hint.Command{"nimpass", "solve", position}.
		WithFlagUnlessDefault("--game", game.String(), engine.Nim().String()).
		WithFlagUnlessDefault("--rules", strings.Join(rules, ","), "restrictive")
}
