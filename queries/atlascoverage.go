package queries

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/schema"
)

// This file decides which questions an atlas can answer in full. An atlas groups boards that behave alike into classes,
// and stores the value of each class. In a solved game, that gives the value of every board. In any other game, it
// gives only the values of the boards with no heap above some size, which is called the reach (see [engine.Chart]).

// atlas is the answerer for an atlas.
type atlas struct {
	schema.Atlas
	byGame map[string][]Standing // a cache for readStandings
}

func (atlas) folder() string      { return "atlas" }
func (atlas) defaultRule() string { return "" }
func (atlas) answers(Query) bool  { return true }

func (a atlas) check(ctx context.Context, p *Prepared) (err error) {
	p.Standings, err = a.standings(ctx, p.file, p.need)
	return err
}

func (a atlas) decides(ctx context.Context, f *schema.File, game, rule, position string) bool {
	board := sortedBoard(position)
	all, _ := a.readStandings(ctx, f, game) // A later query reports any read error.
	if rule == engine.Plain && all != nil {
		// The plain value of a board is the XOR of the plain values of its heaps, so it is enough to know each heap.
		return all[0].PlainPeriod > 0 || len(board) == 0 || slices.Max(board) <= all[0].LastPlain
	}
	i := slices.IndexFunc(all, func(s Standing) bool { return s.Rule == rule })
	return i >= 0 && need{boards: []engine.Position{board}}.whyUncharted(all[i]) == ""
}

// A Standing summarises how much an atlas knows about one game under one rule.
type Standing struct {
	Game    string      `db:"game"`
	Rule    string      `db:"rule"`
	Stopped engine.Stop `db:"stopped"` // the budget that ran out, if any
	Reach   int         `db:"reach"`   // the largest heap that the classes cover, or -1 if there are no classes
	// The largest single heaps whose values are stored, without and with the pass.
	LastPlain int `db:"last_plain"`
	LastValue int `db:"last_value"`
	// The periods of the single heaps' values, without and with the pass. A period is 0 if none is proved.
	PlainPeriod int `db:"plain_period"`
	Period      int `db:"period"`
	// The heap sizes from which the two periods hold.
	PlainPreperiod int `db:"plain_preperiod"`
	Preperiod      int `db:"preperiod"`
}

// isImpossible reports whether the numbers of the standing can only come from a damaged file: its reach or one of its
// periods extends past the stored heaps, or the stored heaps extend past the limit on heap size. A query that loops up
// to such a number might never end.
func (s Standing) isImpossible() bool {
	isStored := func(start, length int) bool {
		return min(start, length) >= 0 && max(start, length) <= s.LastPlain+1 && start+length <= s.LastPlain+1
	}
	return s.LastPlain > engine.HeapSizeLimit || s.Reach > s.LastPlain ||
		!isStored(s.Preperiod, s.Period) || !isStored(s.PlainPreperiod, s.PlainPeriod)
}

// readStandings returns the standing of a game under each rule of the atlas, with restrictive first. An empty game name
// means the atlas's first game. The result is empty if the atlas lacks the game.
func (a atlas) readStandings(ctx context.Context, f *schema.File, game string) (all []Standing, err error) {
	if all, known := a.byGame[game]; known {
		return all, nil
	}
	err = f.Read(ctx, `
		SELECT game, rule, coalesce(stopped, '') AS stopped, coalesce(reach, -1) AS reach,
			coalesce(plain_period, 0) AS plain_period, coalesce(period, 0) AS period,
			coalesce(plain_preperiod, 0) AS plain_preperiod, coalesce(preperiod, 0) AS preperiod,
			(SELECT coalesce(max(heap), 0) FROM sequences s WHERE s.game = g.game AND s.rule = g.rule) AS last_plain,
			(SELECT coalesce(max(heap), 0) FROM sequences s
				WHERE s.game = g.game AND s.rule = g.rule AND value NOTNULL) AS last_value
		FROM games g WHERE game = coalesce(nullif(?, ''), (SELECT game FROM games WHERE ordinal = 1))
		ORDER BY rule <> 'restrictive'`,
		func(rows *sqlx.Rows) error { return sqlx.StructScan(rows, &all) }, game)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(all, Standing.isImpossible); i >= 0 {
		return nil, hint.Damaged(fmt.Errorf("the periods and the reach of %.70q do not fit its stored heaps",
			all[i].Game))
	}
	a.byGame[game] = all
	return all, nil
}

// standings returns the standing of the question's game under each rule that the answer depends on. It returns an
// error if the atlas lacks the game or the rule, or if the question goes beyond what the atlas knows.
func (a atlas) standings(ctx context.Context, f *schema.File, n need) ([]Standing, error) {
	game, rule := n.args["game"], n.args["rule"]
	if rule == engine.Plain && n.Header.acceptsPlain {
		rule = "" // The chart of any rule has the plain values.
	}
	if err := a.Budget.Check(rule); rule != "" && err != nil {
		return nil, hint.Blame(hint.Lacking, err)
	}
	all, err := a.readStandings(ctx, f, game)
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, hint.Lackingf("this atlas lacks the game %s", game)
	}
	if rule != "" && !slices.Contains(a.Rules, rule) {
		return nil, hint.Lackingf("this atlas lacks the rule %s: it has %s", rule, strings.Join(a.Rules, ", "))
	}
	all = slices.DeleteFunc(slices.Clone(all), func(s Standing) bool { return rule != "" && s.Rule != rule })
	if !n.Header.CoversEachRule {
		all = all[:min(1, len(all))]
	}
	for _, s := range all {
		if reason := n.whyUncharted(s); reason != "" {
			return nil, hint.Lackingf("%s", reason)
		}
	}
	return all, nil
}

// whyUncharted explains why a chart with the given standing cannot answer the question, or returns "" if it can.
func (n need) whyUncharted(s Standing) string {
	if to, _ := strconv.Atoi(n.args["to"]); to > s.LastPlain && s.PlainPeriod == 0 {
		return fmt.Sprintf("the single heaps of %s end at %d in this atlas, and no period is proved",
			s.Game, s.LastPlain)
	}
	for _, board := range n.boards {
		isKnownHeap := len(board) <= 1 && (s.Period > 0 || board.Counters() <= s.LastValue)
		switch {
		case s.Stopped == engine.Solved, isKnownHeap && !n.Header.NeedsClasses:
		case len(board) == 1 && !n.Header.NeedsClasses && s.LastValue > max(s.Reach, 0):
			return fmt.Sprintf("a heap of %d is beyond this atlas: "+
				"the single heaps of %s under %s end at %d, and no period is proved",
				board[0], s.Game, s.Rule, s.LastValue)
		case s.Reach < 0 && len(board) == 1 && !n.Header.NeedsClasses:
			return fmt.Sprintf("this atlas has the single heaps of %s only without the pass. A move can split a heap, "+
				"so a value under %s needs classes, and the atlas was made without them", s.Game, s.Rule)
		case s.Reach < 0 && len(board) <= 1: // The message at the end of this function says why.
		case s.Reach < 0:
			return fmt.Sprintf("%s is not one heap, and this atlas has only the single heaps of %s", board, s.Game)
		case len(board) > 0 && slices.Max(board) > s.Reach:
			return fmt.Sprintf("a heap of %d is beyond this atlas: %s is not solved under %s, and boards of several "+
				"heaps are known only for heaps of up to %d",
				slices.Max(board), s.Game, s.Rule, s.Reach)
		}
	}
	if n.Header.NeedsClasses && s.Reach < 0 {
		return fmt.Sprintf("%s needs boards of several heaps, and this atlas has only the single heaps of %s",
			n.Name, s.Game)
	}
	return ""
}
