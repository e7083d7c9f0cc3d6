package plot

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"nimpass/engine"
	"nimpass/queries"
	"nimpass/schema"
)

// OfAtlas reads the only picture that an atlas can give: the values of the single heaps of one game, with their periods
// marked.
func OfAtlas(ctx context.Context, file *schema.File, request Request) (*Figure, error) {
	q, _ := queries.FindFor(file.About, "sequence")
	args := map[string]string{"game": request.Game, "rule": request.Rule}
	prepared, err := q.Prepare(ctx, file, args)
	if err != nil {
		return nil, err
	}
	at := prepared.Standings[0]
	s := &source{File: file, asked: request, ctx: ctx, rule: cmp.Or(request.Rule, at.Rule)}
	periods := map[string]engine.Period{
		at.Rule:      {Start: at.Preperiod, Length: at.Period},
		engine.Plain: {Start: at.PlainPreperiod, Length: at.PlainPeriod},
	}
	last, shown := at.LastPlain, periods[s.rule]
	if at.PlainPeriod > 0 && request.X != nil {
		last = min(request.X.To, engine.HeapSizeLimit)
	} else if shown.Length > 0 {
		last = max(last, shown.Start+3*shown.Length) // Show three periods, so that the repetition is visible.
	}
	args["to"] = strconv.Itoa(last)
	f, err := s.sequence(args, periods)
	if err != nil {
		return nil, err
	}
	f.subtitle, f.ofHeaps = at.Game, true
	if s.rule != engine.Plain && at.Period == 0 && at.LastValue < last {
		f.subtitle += fmt.Sprintf("; with the pass, known only up to a heap of %d", at.LastValue)
	}
	return f.finished(ctx, request)
}
