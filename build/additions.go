package build

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"nimpass/internal/access"
	"nimpass/internal/carry"
	"nimpass/internal/draft"
	"nimpass/internal/hint"
	"nimpass/internal/machine"
	"nimpass/schema"
)

// This file gives a new file the additions of the file that it builds on, and of the file that it replaces. An addition
// is a table, view, index or trigger that nimpass did not put in a file.

// Carried says what became of the additions of one file.
type Carried = carry.Report

// sources are the open files whose additions a new file gets.
type sources []carry.Source

// openSources opens the file of options.From, and the file at path if that is to be replaced and is a nimpass file.
func openSources(ctx context.Context, path string, options Options) (opened sources, err error) {
	replaced, err := os.Stat(path)
	isReplacing := err == nil && options.Force
	if from, _ := os.Stat(options.From); options.From != "" && (!isReplacing || !os.SameFile(from, replaced)) {
		file, err := schema.OpenFile(ctx, options.From)
		if err != nil {
			return nil, err
		}
		opened = append(opened, carry.Source{File: file, Path: options.From})
	}
	if !isReplacing {
		return opened, nil
	}
	if target, err := draft.NewTarget(path, true); err == nil {
		if journals, _ := journalsOf(target.Path); journals != nil { // The additions may be in a log.
			schema.ApplyJournals(target.Path)
		}
	}
	switch file, err := schema.OpenFile(ctx, path); {
	case err == nil:
		opened = append(opened, carry.Source{File: file, Path: path, IsReplaced: true})
	case machine.Failed(err) || ctx.Err() != nil: // The file may well have additions, as when it is only busy.
		opened.close()
		return nil, err
	case schema.IsIntact(err) || errors.Is(err, fs.ErrPermission):
		opened.close()
		return nil, hint.With(fmt.Errorf("%w. So anything that was added to that file would be lost", err),
			append(hint.Of(err),
				hint.Advice("another name after -d, or delete %s yourself if you need nothing in it", path))...)
	}
	return opened, nil
}

func (s sources) close() {
	for _, source := range s {
		_ = source.Close() // The file was only read, so nothing can be lost.
	}
}

// checkSources finds before a long solve what would stop the new file at its end, as far as it can: a file in the way
// of its journal, or additions to another game. The outline need have only the kind, the games and their scripts.
func checkSources(ctx context.Context, path string, options Options, outline schema.Description) error {
	target, err := draft.NewTarget(path, options.Force)
	if err != nil {
		return err
	}
	if _, err := journalsOf(target.Path); err != nil {
		return err
	}
	opened, err := openSources(ctx, path, options)
	defer opened.close()
	for _, source := range opened {
		err = errors.Join(err, source.CheckGame(outline))
	}
	return err
}

// copyTo adds the additions of the sources to the unfinished file at path.
func (s sources) copyTo(ctx context.Context, path string, about schema.Description) (reports []Carried, err error) {
	for _, source := range s {
		if len(source.Additions) == 0 {
			continue
		}
		report, err := source.CopyTo(ctx, path, about)
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	return reports, nil
}

// checkNothingMissed returns an error if the file at path, which is about to be replaced, has additions that may not
// have been copied. That is so if another program has written to that file, or has put it there, since the copy.
func (s sources) checkNothingMissed(ctx context.Context, path string) error {
	now, err := openSources(ctx, path, Options{Force: true})
	defer now.close()
	if err != nil || len(now) == 0 || now[0].Additions == nil {
		return err
	}
	copied := slices.IndexFunc(s, func(source carry.Source) bool { return source.IsReplaced })
	if copied < 0 || s[copied].Hold(ctx, func(string) error { return nil }) != nil {
		return errors.New("another program has just saved additions in that file")
	}
	return nil
}

// arePrivate reports whether a new file at target could show additions to someone who could not read them in the file
// that it builds on.
func (s sources) arePrivate(target string) bool {
	return slices.ContainsFunc(s, func(source carry.Source) bool {
		return !source.IsReplaced && source.Additions != nil && !access.ShowsNoMore(target, source.Path)
	})
}
