package ask

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"nimpass/engine"
	"nimpass/internal/draft"
	"nimpass/internal/hint"
	"nimpass/internal/plot"
	"nimpass/queries"
	"nimpass/schema"
)

// This file decides what to suggest when a file cannot answer a request. Each kind of file (dataset, atlas and sheets)
// proposes a new file of that kind, and suggest picks the best proposal. A command is suggested only if it is sure to
// answer the request.

// A request is a question, picture or other operation that a file has refused.
type request struct {
	refusal   error
	again     hint.Command // the command that repeats the request, without its -d flag
	typedGame string       // the game as it was typed, if the request names one
	wantsSQL  bool         // the request is for the SQL of a query, which nimpass solve cannot give

	// A request is for a shipped query (question is set), or for a picture (picture and plotRequest are set). If
	// neither is set, any dataset would serve.
	question    *Question
	picture     plot.Picture
	plotRequest plot.Request
	forGraph    bool // the request is for the graph that starts with the answer to question, so only a dataset serves

	// File.suggest fills in these fields.
	game     engine.Game
	playable bool     // false if game is only an outline, with no moves (see File.Game)
	rules    []string // the rules that the file was made for, as far as the game has them
	// ofOwnKind is set while the backend that is asked for a proposal is that of the open file which refused.
	ofOwnKind bool
}

func (q *Question) refusedRequest(err error) request {
	return request{refusal: err, again: q.command(), typedGame: q.game, question: q}
}

// rule returns the rule that the request's question names, or else the file's default rule.
func (r request) rule() string {
	if rule := r.question.values["rule"]; rule != "" {
		return rule
	}
	return schema.DefaultAmong(r.rules)
}

// suggest returns r.refusal with hints on the commands that would answer the request. It adds hints only if the file is
// missing or cannot answer, and returns any other error unchanged. The cheapest suggestions come first: another rule of
// the same file, then nimpass solve, and then one new file to make.
func (f *File) suggest(ctx context.Context, r request) error {
	missing := hint.FaultOf(r.refusal) == hint.Absent
	if !missing && !errors.Is(r.refusal, queries.ErrUnanswerable) {
		return r.refusal
	}
	r.game, r.playable = f.Game(ctx, r.typedGame)
	r.rules = f.rulesFor(ctx, r.game)
	file, err := f.bestProposal(ctx, r)
	if err != nil {
		return err
	}
	var hints []hint.Hint
	if r.question != nil && !r.wantsSQL && !r.forGraph {
		solve, inFull := r.solveHints(ctx)
		if inFull && file.lastResort {
			file = proposal{}
		}
		hints = append(f.otherRuleHints(ctx, r), solve...)
	}
	if r.question != nil && file.Commands == nil && !r.forGraph {
		hints = append(hints, f.withoutToHints(ctx, r)...)
	}
	// A remark that no file would do is worth showing only if there is nothing else to suggest.
	if file.Commands != nil || hints == nil {
		hints = append(hints, f.withScriptSource(ctx, file.Hint, r.typedGame))
	}
	if missing {
		hints = append(hints, otherFileHint)
	}
	return hint.With(r.refusal, hints...)
}

// otherRuleHints suggests the same question under each rule for which the file can answer it. It does so if the
// question names no rule. It also does so if the question names plain and the query, like "value", gives the plain
// value under any rule.
func (f *File) otherRuleHints(ctx context.Context, r request) (hints []hint.Hint) {
	if rule := r.question.values["rule"]; rule != "" && (rule != engine.Plain || !r.question.Header.CoversEachRule) {
		return nil
	}
	for _, rule := range r.rules {
		q := r.question.under(rule)
		if _, err := f.prepare(ctx, q); err == nil {
			hints = append(hints, hint.Hint{
				Commands: []hint.Command{WithFileFlag(f.Path, q.command())}, Rule: rule,
				Remark: "This file answers it under " + rule + ".",
			})
		}
	}
	return hints
}

// withoutToHints suggests the same question without --to, if the file can answer it that way.
func (f *File) withoutToHints(ctx context.Context, r request) []hint.Hint {
	q := r.question.without("to")
	if _, err := f.prepare(ctx, q); err != nil {
		return nil
	}
	const remark = "That command uses the same limits as this file, so its answer holds only within those limits."
	return []hint.Hint{{Commands: []hint.Command{WithFileFlag(f.Path, q.command())}, Remark: remark}}
}

// A proposal is a hint to make a new file, or a remark on why no file of some kind would answer.
type proposal struct {
	hint.Hint
	lastResort bool // the file would be large or uninformative, so any other suggestion is better
}

// noCommand returns a proposal that has no commands, and only the reason why.
func noCommand(format string, args ...any) proposal {
	return proposal{Hint: hint.NoCommand(fmt.Sprintf(format, args...))}
}

// rank scores a proposal, and a higher score is better. own says whether the proposal is for the same kind of file as
// the one that refused. Each test below is one bit of the score, from the most significant to the least:
//   - the proposal has commands;
//   - it has commands and is not a last resort;
//   - it is not empty, and is for the file's own kind;
//   - it is not empty.
func (p proposal) rank(own bool) (score int) {
	nonempty := p.Commands != nil || p.Remark != ""
	for _, good := range []bool{p.Commands != nil, p.Commands != nil && !p.lastResort, nonempty && own, nonempty} {
		score *= 2
		if good {
			score++
		}
	}
	return score
}

// bestProposal asks each kind of file for a proposal, and returns the first proposal with the highest rank.
func (f *File) bestProposal(ctx context.Context, r request) (best proposal, err error) {
	highest := 0
	for _, about := range schema.Kinds() {
		if _, isDataset := about.(schema.Meta); r.forGraph && !isDataset {
			continue
		}
		r.ofOwnKind = f.open != nil && f.about(ctx).Kind() == about.Kind()
		if r.ofOwnKind {
			about = f.open.About
		}
		p, err := f.As(about).propose(ctx, r)
		if err != nil {
			return proposal{}, err
		}
		if p.rank(r.ofOwnKind) > highest {
			best, highest = p, p.rank(r.ofOwnKind)
		}
	}
	return best, nil
}

// newFileHint suggests running command to make a file under an unused name. If again is not nil, the hint then runs
// again on the new file.
func (f *File) newFileHint(command, again hint.Command, remark string) hint.Hint {
	path := f.unusedPath()
	h := hint.Hint{Commands: []hint.Command{WithFileFlag(path, command)}, Remark: remark}
	if again != nil {
		h.Commands = append(h.Commands, WithFileFlag(path, again))
	}
	return h
}

// unusedPath returns a path for a new file. That is f.Path if nothing exists there. Otherwise it is a similar name in
// the current folder, because a file that the user received may be in a read-only folder.
func (f *File) unusedPath() string {
	if draft.UnusedName(f.Path) == f.Path {
		return f.Path
	}
	return draft.UnusedName(filepath.Base(f.Path))
}
