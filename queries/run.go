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

// A Prepared query has its arguments, and a file that can answer it in full.
type Prepared struct {
	// Standings has, on an atlas, that of each chart which the answer rests on.
	Standings []Standing

	need need
	file *schema.File
}

// Prepare binds the query to a file. The arguments are by parameter name, and
// spelt as they are stored, except that heaps may come in any order. It refuses a
// question whose rows would be no full answer: on a dataset that another could
// answer with an [UnanswerableError], and on an atlas with an [UnchartedError].
func (q Query) Prepare(ctx context.Context, f *schema.File, args map[string]string) (*Prepared, error) {
	return q.prepare(ctx, f, f.About.Kind(), answererOf(f.About), args)
}

func (q Query) prepare(ctx context.Context, f *schema.File, kind schema.Kind, a answerer, args map[string]string) (*Prepared, error) {
	if q.asks != (schema.Kind{}) && q.asks != kind {
		return nil, fmt.Errorf("this %s is a query of %s, and the file is %s", q.Name, q.asks.One, kind.One)
	}
	n, err := q.need(a.defaultRule(), args)
	if err != nil {
		return nil, err
	}
	if about, _ := a.(dataset); n.states != nil && about.Coordinates == nil {
		return nil, fmt.Errorf("%s is a state, and the positions of this file are heaps", n.states[0])
	}
	p := &Prepared{need: n, file: f}
	if err := a.check(ctx, p); err != nil {
		return nil, err
	}
	return p, nil
}

// Args returns what the SQL is given for each parameter. An option that is left out is blank.
func (p *Prepared) Args() map[string]string { return maps.Clone(p.need.args) }

// Run hands the rows to read, as [schema.File.Read] does.
func (p *Prepared) Run(ctx context.Context, read func(*sqlx.Rows) error) error {
	var bound []any
	for _, param := range p.need.Params {
		arg := sql.Named(param.Name, p.need.args[param.Name])
		// SQLite would turn a text into a number again for each row, which takes longer than reading the row.
		if n, err := strconv.ParseInt(p.need.args[param.Name], 10, 64); err == nil && param.Kind != Position {
			arg.Value = n
		}
		bound = append(bound, arg)
	}
	return p.file.Read(ctx, p.need.SQL, read, bound...)
}

// RunOn is [Query.Prepare], and then [Prepared.Run].
func (q Query) RunOn(ctx context.Context, f *schema.File, args map[string]string, read func(*sqlx.Rows) error) error {
	p, err := q.Prepare(ctx, f, args)
	if err != nil {
		return err
	}
	return p.Run(ctx, read)
}

// Run is [Query.RunOn] for a dataset.
//
// Deprecated: Use [Query.RunOn].
func (q Query) Run(ctx context.Context, d *schema.Dataset, args map[string]string, read func(*sqlx.Rows) error) error {
	p, err := q.prepare(ctx, d.File, d.Kind(), dataset{d.Meta}, args)
	if err != nil {
		return err
	}
	return p.Run(ctx, read)
}

// Check reports what a dataset would refuse, or nil.
//
// Deprecated: Use [Query.Prepare].
func (q Query) Check(ctx context.Context, d *schema.Dataset, args map[string]string) error {
	_, err := q.prepare(ctx, d.File, d.Kind(), dataset{d.Meta}, args)
	return err
}

// Standings returns the standing of each chart that an answer from an atlas rests on.
//
// Deprecated: Use [Query.Prepare], whose result has them.
func (q Query) Standings(ctx context.Context, f *schema.File, args map[string]string) ([]Standing, error) {
	n, err := q.need("", args)
	if err != nil {
		return nil, err
	}
	about, _ := f.About.(schema.Atlas)
	return newAtlas(about).standings(ctx, f, n)
}
