package ask

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/internal/script"
	"nimpass/internal/sqltext"
	"nimpass/internal/words"
	"nimpass/schema"
)

// This file runs a question on each file of a folder, and joins the rows of all files into one result. Each file is
// closed before the next is opened, and each row is passed on as soon as it is read.

// A fileQuestion passes the rows of one file to show, and returns the notes on them.
type fileQuestion func(file *File, show Show) ([]hint.Note, error)

// A gathering is one run of a question over a folder.
type gathering struct {
	*folder
	question   fileQuestion
	addsColumn bool // each row starts with the cells that say which file it comes from

	first output.Rows // the result of the first file
	names []string    // the names of the leading columns
	notes gatheredNotes
	err   error
}

// gather passes the rows of all files to show, and returns the notes on them. If the first file gives no result, as for
// a CREATE statement, gather does not go on to the others, and reports false.
func (d *folder) gather(ctx context.Context, question fileQuestion, addsColumn bool,
	show Show) (notes []hint.Note, hasResult bool, err error) {
	g := gathering{folder: d, question: question, addsColumn: addsColumn}
	next, stop := iter.Pull(func(yield func([]output.Cell) bool) { g.err = g.run(ctx, yield) })
	defer stop()
	if _, hasResult = next(); !hasResult {
		return g.notes.list(), false, g.err
	}
	rows := g.first
	rows.Columns, rows.Interrupt = slices.Concat(g.names, g.first.Columns), nil
	rows.Next = func() ([]output.Cell, error) {
		row, _ := next()
		return row, g.err
	}
	err = show(rows)
	stop()
	return g.notes.list(), true, cmp.Or(err, g.err)
}

// run yields nil once the columns are known, and then each row.
func (g *gathering) run(ctx context.Context, yield func([]output.Cell) bool) error {
	isWanted := true
	for i, m := range g.members {
		file := &File{Path: m.path}
		notes, err := g.question(file, func(rows output.Rows) (err error) {
			var cells []output.Cell
			if g.addsColumn {
				g.names, cells = g.leading(file)
			}
			if i == 0 {
				g.first = rows
				isWanted = len(rows.Columns) > 0 && yield(nil)
			} else if !slices.Equal(rows.Columns, g.first.Columns) {
				return g.otherColumnsError(rows.Columns)
			}
			for leading := len(cells); isWanted; isWanted = yield(cells) {
				row, err := rows.Next()
				if row == nil || err != nil {
					return err
				}
				cells = append(cells[:leading], row...)
			}
			return nil
		})
		err = cmp.Or(err, file.Disturbance())
		if err != nil {
			note := file.Explain(err)
			err = hint.With(fmt.Errorf("%s: %w", m.path, err), note.Hints...)
		}
		_ = file.Close() // The file was only read, so nothing can be lost.
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		g.notes.add(file, notes)
		if !isWanted || len(g.first.Columns) == 0 {
			return nil
		}
	}
	return nil
}

func (g *gathering) otherColumnsError(columns []string) error {
	const text = "its result has the columns %s, and that of %s has %s"
	return hint.With(fmt.Errorf(text, strings.Join(columns, ", "), g.members[0].path, strings.Join(g.first.Columns, ", ")),
		hint.Advice("a SELECT that names only columns which every file has"))
}

// maxGatheredNotes limits the different notes that are kept, since a folder may have a thousand files.
const maxGatheredNotes = 12

// gatheredNotes holds the notes of several files, with each note once.
type gatheredNotes struct {
	notes   []gatheredNote
	files   int // how many files have given their notes
	leftOut int
}

type gatheredNote struct {
	hint.Note
	firstFile string
	files     int
}

func (g *gatheredNotes) add(file *File, notes []hint.Note) {
	g.files++
	for _, note := range notes {
		// Files of one family differ in the name of their game, and otherwise have the same notes.
		if dataset, ok := file.open.About.(schema.Meta); ok && script.IsUserScript(dataset.Game) {
			note.Text = strings.ReplaceAll(note.Text, dataset.Game, "the file's game")
		}
		i := slices.IndexFunc(g.notes, func(seen gatheredNote) bool { return seen.Text == note.Text })
		switch {
		case i >= 0:
			g.notes[i].files++
		case len(g.notes) < maxGatheredNotes:
			g.notes = append(g.notes, gatheredNote{note, filepath.Base(file.Path), 1})
		default:
			g.leftOut++
		}
	}
}

// list returns the notes. A note that not every file gave says which files gave it.
func (g *gatheredNotes) list() (notes []hint.Note) {
	for _, n := range g.notes {
		if n.files > 1 && n.files < g.files {
			n.Text = fmt.Sprintf("%s and %s: %s", n.firstFile, words.Count(n.files-1, "other file"), n.Text)
		} else if n.files < g.files {
			n.Text = n.firstFile + ": " + n.Text
		}
		notes = append(notes, n.Note)
	}
	if g.leftOut > 0 {
		notes = append(notes, hint.Notef("Later files have %s. To see the notes of one file, name it with -d.",
			words.Count(g.leftOut, "further note")))
	}
	return notes
}

// A setupStatement is one of the user's statements that gave no result, such as CREATE TEMP VIEW. Each statement
// opens the files anew, so such a statement runs again on each file, before each later one.
type setupStatement struct {
	sqltext.Statement
	params sqltext.Params
}

// sql is [File.SQL] for a folder.
func (d *folder) sql(ctx context.Context, statement sqltext.Statement, params sqltext.Params, addsColumn bool,
	show Show) ([]hint.Note, error) {
	notes, hasResult, err := d.gather(ctx, func(file *File, show Show) ([]hint.Note, error) {
		caveats, err := file.SQLNotes(ctx)
		if err != nil {
			return nil, err
		}
		for _, earlier := range d.setup {
			if _, err := file.SQL(ctx, earlier.Statement, earlier.params, func(output.Rows) error { return nil }); err != nil {
				return nil, fmt.Errorf("the statement at line %d: %w", earlier.Line, err)
			}
		}
		notes, err := file.SQL(ctx, statement, params, show)
		return append(caveats, notes...), err
	}, addsColumn, show)
	if err == nil && !hasResult {
		d.setup = append(d.setup, setupStatement{statement, maps.Clone(params)})
		return nil, nil
	}
	return notes, err
}

// answer is [File.Answer] for a folder.
func (d *folder) answer(ctx context.Context, q *Question, show Show) ([]hint.Note, error) {
	first := d.members[0]
	other := slices.IndexFunc(d.members, func(m member) bool { return m.defaultRule != first.defaultRule })
	if other >= 0 && q.values["rule"] == "" && Takes(q.Query, "rule") && !q.Header.CoversEachRule {
		const text = "the default rule of %s is %s, and that of %s is %s, so their rows would answer different questions"
		return nil, hint.With(
			hint.Usagef(text, first.path, first.defaultRule, d.members[other].path, d.members[other].defaultRule),
			hint.Advice("--rule with a rule that every file has"))
	}
	notes, _, err := d.gather(ctx, func(file *File, show Show) ([]hint.Note, error) {
		own := *q // Answering writes a file's own form of the values into the question.
		own.values = maps.Clone(q.values)
		return file.Answer(ctx, &own, show)
	}, true, show)
	return append(notes, d.unlike...), err
}
