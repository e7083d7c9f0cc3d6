package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/internal/script"
	"nimpass/schema"
)

// Games lists every game that nimpass knows.
func Games(ctx context.Context) (output.Rows, error) {
	var rows [][]output.Cell
	add := func(name, kind, move string) {
		rows = append(rows, []output.Cell{output.Text(name), output.Text(kind), output.Text(move)})
	}
	builtIn := []string{"nim", "half", "kayles", "dawsons-kayles", "dawsons-chess"}
	for _, name := range append(builtIn, script.Shipped()...) {
		game, err := script.Known(ctx, name)
		if err != nil {
			return output.Rows{}, err
		}
		kind := "built in"
		if _, ok := script.ShippedSource(name); ok {
			kind = "script"
		}
		add(name, kind, engine.Describe(game))
	}
	add("subtract:A,B,C", "family", "A move takes one of those numbers of counters from one heap.")
	add("octal:0.DDD", "family", "Digit k says what taking k counters from one heap may leave: "+
		"add 1 for nothing, 2 for one heap, 4 for two.")
	add("FILE.star", "your own", "The script defines leaves(heap), moves(board) or options(x, y, …).")
	return output.List([]string{"game", "kind", "description"}, rows), nil
}

// carriedScript returns the script of the named game, if the file opens and stores such a script.
func (f *File) carriedScript(ctx context.Context, name string) (schema.Script, bool) {
	scripts := f.about(ctx).Carried()
	i := slices.IndexFunc(scripts, func(s schema.Script) bool { return s.Game == name })
	if i < 0 {
		return schema.Script{}, false
	}
	return scripts[i], true
}

// GameName converts a game's name, as it was typed, to the name that files store.
//
// A script can be typed with settings for its constants, as in mine.star:B=2,A=1. The stored name lists the constants
// in the order in which the script defines them, so GameName needs the script's source. It looks first among the
// scripts stored in this file, and then on the disk.
func (f *File) GameName(ctx context.Context, typed string) (string, error) {
	name, err := script.Name(typed)
	_, settings, _ := script.SplitPath(typed)
	if _, isCarried := f.carriedScript(ctx, name); err != nil || settings == "" || isCarried {
		return name, err
	}
	for _, s := range f.about(ctx).Carried() {
		if len(s.Game) != len(name) { // Reordering the constants cannot change the length of the name.
			continue
		}
		if reordered, _ := script.NameWith(typed, s.Source); reordered == s.Game {
			return reordered, nil
		}
	}
	if f.InBrowser { // A URL must not make the server read other files.
		return name, nil
	}
	source, err := script.ReadSource(typed)
	if errors.Is(err, fs.ErrNotExist) {
		return name, nil
	} else if err != nil {
		return "", err
	}
	return script.NameWith(typed, source)
}

// Scripts returns the scripts whose source is stored in the file. If game is not empty, it returns only the script of
// that game. It returns an error if there is no script to return.
func (f *File) Scripts(ctx context.Context, game string) ([]schema.Script, error) {
	open, err := f.Open(ctx)
	if err != nil {
		return nil, err
	}
	scripts := slices.DeleteFunc(slices.Clone(open.About.Carried()), func(s schema.Script) bool {
		return game != "" && s.Game != game || !s.HasSource()
	})
	if len(scripts) == 0 {
		lack := fmt.Errorf("%s carries no script%s", f.Path, strings.TrimSuffix(" of "+game, " of "))
		return nil, hint.With(lack, hint.Run(WithFileFlag(f.Path, hint.Command{"nimpass", "info"})))
	}
	return scripts, nil
}

// Game returns the named game, or the file's first game if name is empty.
//
// Game never runs a user's script. For such a script, and for an unknown name, it returns an outline and playable is
// false. An outline is a stand-in that has the game's name and the shape of its positions, but no moves and no laws.
func (f *File) Game(ctx context.Context, name string) (game engine.Game, playable bool) {
	if name == "" {
		name = cmp.Or(f.backend(ctx).Games(ctx)...)
	}
	stored, _ := f.GameName(ctx, name)
	if i := slices.IndexFunc(f.knownGames, func(game engine.Game) bool { return game.String() == stored }); i >= 0 {
		f.knownGames[i] = script.For(ctx, f.knownGames[i])
		return f.knownGames[i], true
	}
	game, err := script.Known(ctx, name)
	if err == nil {
		f.knownGames = append(f.knownGames, game)
		return game, true
	}
	s, isCarried := f.carriedScript(ctx, cmp.Or(stored, name))
	about, _ := f.about(ctx).(schema.Meta)
	d := engine.Definition{Name: cmp.Or(stored, name), Description: s.Description, Heaps: s.Heaps}
	if s.Defines == engine.OptionsForm {
		d.Coordinates = about.Coordinates
	}
	// Read the form of the script from its source, so that a suggested build has bounds that suit the game.
	if !isCarried && script.IsPath(name) && !f.InBrowser {
		s.Source, _ = script.ReadSource(name)
		s.Defines, d.Coordinates = script.FormOf(s.Source)
	}
	hasMayPass := d.Name == about.Game && about.HasMayPass() || script.Defines(s.Source, "may_pass")
	game, err = script.Outline(d, s.Defines, hasMayPass)
	if err != nil {
		// Any game will do here, because the question that follows is refused.
		game, _ = script.Outline(engine.Definition{Name: "unknown"}, engine.LeavesForm, false)
	}
	return game, false
}

// Describe returns paragraphs that describe the moves of the named game. They come from the docstring of the stored
// script, if it has one. Otherwise there is one paragraph, from the engine.
func (f *File) Describe(ctx context.Context, name string) []string {
	s, _ := f.carriedScript(ctx, name)
	if paragraphs := script.Paragraphs(s.Source); paragraphs != nil {
		return paragraphs
	}
	game, _ := f.Game(ctx, name)
	return []string{engine.Describe(game)}
}

// readScriptFirst returns a hint for commands that run a script stored in the file. The hint starts with the command
// that prints the script, so that the user can read it before running it.
func (f *File) readScriptFirst(then ...hint.Command) hint.Hint {
	return hint.Hint{
		Commands: append([]hint.Command{{"nimpass", "games", "-d", f.Path}}, then...),
		Remark:   "Read the script before you run it. It can touch no file, but it can take all the free memory.",
	}
}

// runFlags returns the flags that let a command, such as build, run the scripts stored in this file.
func (f *File) runFlags() hint.Command { return hint.Command{"--from", f.Path, "--run-script"} }

// RemakeCommand returns the command line that makes the file again, for someone who has only the file.
func (f *File) RemakeCommand(about schema.Description) string {
	if slices.ContainsFunc(about.Carried(), func(s schema.Script) bool { return script.IsUserScript(s.Game) }) {
		return about.Command() + " " + f.runFlags().With("-d", f.unusedPath()).String()
	}
	return about.Command()
}

// withScriptSource fixes a hint whose first command makes a file from a user's script, so that the command can find the
// script. If the user typed the script's path (typed), the command gets that path. Otherwise it gets the flags that
// take the script from this file. If neither is possible, the result is a hint that says so.
func (f *File) withScriptSource(ctx context.Context, h hint.Hint, typed string) hint.Hint {
	if h.Commands == nil {
		return h
	}
	command, fromFile := slices.Clone(h.Commands[0]), false
	typedName, _ := f.GameName(ctx, typed)
	for i, word := range command {
		_, isCarried := f.carriedScript(ctx, word)
		switch {
		case !script.IsUserScript(word) || command[max(i-1, 0)] == "-d":
		case script.IsPath(typed) && typedName == word:
			command[i] = typed
		case isCarried:
			fromFile = true
		default:
			return hint.NoCommand("this needs the script of " + word +
				". Name the script's file, as in --game FILE.star")
		}
	}
	h.Commands = append([]hint.Command{command}, h.Commands[1:]...)
	if fromFile {
		h.Commands[0] = WithoutInheritedBounds(command, f.about(ctx)).With(f.runFlags()...)
		// A file that is made to answer one question may lack the positions or the rules that the additions need.
		// An index is no obstacle, because a build drops an index that does not apply.
		mayObstruct := func(addition schema.Object) bool { return addition.Type != "index" }
		if len(h.Commands) > 1 && f.open != nil && slices.ContainsFunc(f.open.Additions, mayObstruct) {
			h.Commands[0] = h.Commands[0].With("--no-additions")
		}
		careful := f.readScriptFirst(h.Commands...)
		h.Commands, h.Remark = careful.Commands, strings.TrimSpace(h.Remark+" "+careful.Remark)
	}
	return h
}

// A Loader finds the games that a command is to solve. It loads each once, and keeps it until Close.
type Loader struct {
	From  *File        // the file in which to look for a script that is given by its stored name
	Run   bool         // whether the scripts stored in From may be run
	Print func(string) // receives the lines that a script prints
	Again hint.Command // the current command, which a hint repeats with --run-script

	loaded []engine.Game
	notes  sync.Map // the set of notes that have been printed
}

// print passes a line to l.Print, but prints each note only once. Otherwise every game of a family would repeat the
// same note.
func (l *Loader) print(line script.Line) {
	if line.IsNote {
		if _, printed := l.notes.LoadOrStore(line, true); printed {
			return
		}
	}
	l.Print(line.String())
}

// Load returns the game whose name or path was typed. A script that it loads runs under ctx.
func (l *Loader) Load(ctx context.Context, typed string) (engine.Game, error) {
	game, err := l.load(ctx, typed)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(l.loaded, func(earlier engine.Game) bool { return earlier.String() == game.String() })
	if i < 0 {
		l.loaded = append(l.loaded, game)
		return game, nil
	}
	script.Close(game)
	if !slices.Equal(schema.ScriptsOf(l.loaded[i]), schema.ScriptsOf(game)) {
		return nil, hint.With(fmt.Errorf("two different scripts would both be %s", game),
			hint.Advice("rename one of their files"))
	}
	return l.loaded[i], nil
}

// Close ends the scripts of the games that were loaded, and waits for their processes. The loader can then
// load other games.
func (l *Loader) Close() {
	script.Close(l.loaded...)
	l.loaded = nil
}

func (l *Loader) load(ctx context.Context, typed string) (engine.Game, error) {
	if script.IsPath(typed) {
		return script.Read(ctx, typed, l.print)
	}
	game, err := script.Known(ctx, typed)
	if !errors.Is(err, script.ErrNotRun) {
		return game, err
	}
	name, _ := script.Name(typed)
	scripts, err := l.From.Scripts(ctx, name)
	if err != nil {
		return nil, hint.With(fmt.Errorf("%s names a script that a file carries, but %w", name, err),
			hint.Advice("the script's own file, as FILE.star, or --from with a file that carries the script"))
	}
	if !l.Run {
		return nil, hint.With(fmt.Errorf("%s comes with %s, and %w", name, l.From.Path, script.ErrNotRun),
			l.From.readScriptFirst(l.Again.With("--run-script")))
	}
	return script.Load(ctx, name, name, scripts[0].Source, l.print)
}
