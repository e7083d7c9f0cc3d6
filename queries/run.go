package queries

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"strconv"

	"github.com/jmoiron/sqlx"

	"nimpass/schema"
)

// A Prepared is a query that is ready to run. It has its arguments, and a file that can answer it in full.
type Prepared struct {
	// Standings holds the standing of each chart that the answer depends on. It is nil unless the file is an atlas.
	Standings []Standing

	need need
	file *schema.File
}

// Prepare binds the query to a file and to arguments. The keys of args are parameter names. The values must be in their
// stored forms, except that the heaps of a board may come in any order.
//
// Prepare returns an error if the rows from this file would not be a complete answer. That error matches
// [ErrUnanswerable] if another file might answer.
func (q Query) Prepare(ctx context.Context, f *schema.File, args map[string]string) (*Prepared, error) {
	return q.prepare(ctx, f, answererOf(f.About), args)
}

func (q Query) prepare(ctx context.Context, f *schema.File, a answerer, args map[string]string) (*Prepared, error) {
	if kind := f.About.Kind(); q.fileKind != kind {
		return nil, fmt.Errorf("this version of the query %s is for %s, but the file is %s",
			q.Name, q.fileKind.One, kind.One)
	}
	n, err := q.parseArgs(a.defaultRule(), args)
	if err != nil {
		return nil, err
	}
	if about, _ := a.(dataset); n.states != nil && !about.HasStates() {
		return nil, fmt.Errorf("%s is a state, and the positions of this file are heaps", n.states[0])
	}
	p := &Prepared{need: n, file: f}
	if err := a.check(ctx, p); err != nil {
		return nil, err
	}
	return p, nil
}

// Args returns the value that the SQL receives for each parameter. An option that was left out and has no default is
// "".
func (p *Prepared) Args() map[string]string { return maps.Clone(p.need.args) }

// Run runs the query and passes its rows to read, as [schema.File.Read] does.
func (p *Prepared) Run(ctx context.Context, read func(*sqlx.Rows) error) error {
	var bound []any
	for _, param := range p.need.Params {
		arg := sql.Named(param.Name, p.need.args[param.Name])
		// Bind a number as an integer. If it were bound as text, SQLite would convert it again for each row, which
		// takes longer than reading the row.
		if n, err := strconv.ParseInt(p.need.args[param.Name], 10, 64); err == nil && param.Kind != Position {
			arg.Value = n
		}
		bound = append(bound, arg)
	}
	return p.file.Read(ctx, p.need.SQL, read, bound...)
}

// RunOn calls [Query.Prepare] and then [Prepared.Run].
func (q Query) RunOn(ctx context.Context, f *schema.File, args map[string]string, read func(*sqlx.Rows) error) error {
	p, err := q.Prepare(ctx, f, args)
	if err != nil {
		return err
	}
	return p.Run(ctx, read)
}
