// Package script turns Starlark scripts into games of the engine, and holds the scripts that nimpass ships.
package script

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"nimpass/engine"
	"nimpass/internal/hint"
	"nimpass/internal/input"
)

// The moves of a shipped game must never change once it has been released, because a file that names the game is
// verified with the script here.
//
//go:embed games/*.star
var shipped embed.FS

// Shipped lists the games that ship as scripts.
func Shipped() (names []string) {
	files, _ := fs.Glob(shipped, "games/*.star") // The pattern is well formed.
	for _, file := range files {
		names = append(names, strings.TrimSuffix(strings.TrimPrefix(file, "games/"), ending))
	}
	return names
}

// ShippedSource returns the script of a shipped game, by its stored name.
func ShippedSource(name string) (string, bool) {
	text, err := shipped.ReadFile("games/" + name + ending)
	return string(text), err == nil
}

const (
	prefix = "script:" // starts the stored name of a user's script
	ending = ".star"   // the extension of a script's file
)

// IsUserScript reports whether a stored game name refers to a user's own script, and not to a built-in or shipped game.
func IsUserScript(name string) bool { return strings.HasPrefix(name, prefix) }

var (
	notInName = regexp.MustCompile(`[^\pL\pN_.]+`)
	fullTitle = regexp.MustCompile(`(['’]s)?([ _-](game|nim))?$`)
)

// longestName is the most characters that a script's name may have after the prefix. It keeps a name well within a
// line.
const longestName = 60

// noStem is used as the name of a script whose file name has no letter or digit.
const noStem = "game"

// ownName returns the stored name of a user's script, given the file name without its extension. For example, "my game"
// becomes script:my-game. At most mostLetters characters follow the prefix.
func ownName(stem string, mostLetters int) string {
	letters := []rune(notInName.ReplaceAllString(norm.NFC.String(stem), "-"))
	return prefix + cmp.Or(strings.Trim(string(letters[:min(len(letters), mostLetters)]), "-."), noStem)
}

// Name converts a game as a user types it to the name that files store. For example, "Grundy's game" becomes grundy.
// Name reads no file and runs no script, so it keeps the constants of a script in the order in which they were typed.
// [NameWith] puts them in the script's order.
func Name(typed string) (string, error) {
	if IsPath(typed) {
		m, err := parseMember(typed)
		if err != nil {
			return "", err
		}
		return m.name()
	}
	text := strings.ToLower(strings.TrimSpace(typed))
	if stem, own := strings.CutPrefix(text, prefix); own {
		if name, settings, _ := strings.Cut(stem, ":"); strings.Contains(settings, "=") {
			const text = "constants can be set only where a script is named by its file, and not after %s%s"
			return "", hint.With(fmt.Errorf(text, prefix, name),
				hint.Advice("nimpass games -d FILE > %s.star, and then %[1]s.star:%s",
					name, strings.TrimSpace(typed[strings.LastIndex(typed, ":")+1:]))) // Constants keep their case.
		}
		return ownName(stem, longestName), nil
	}
	if name, _, _ := strings.Cut(text, ":"); strings.Contains(text, "=") && slices.Contains(Shipped(), name) {
		return "", hint.With(fmt.Errorf("the game %s comes with nimpass, and has no constants to set", name),
			hint.Advice("nimpass games %s > mine.star, give that script a line such as P = 3, "+
				"and name it as mine.star:P=4", name))
	}
	if path := strings.TrimSpace(typed); strings.EqualFold(filepath.Ext(path), ".py") {
		return "", hint.With(fmt.Errorf("the file of a script ends in %s, and %s does not", ending, path),
			hint.Advice("rename it to %s%s: a script is in Starlark, a small dialect of Python",
				strings.TrimSuffix(path, filepath.Ext(path)), ending))
	}
	if name := fullTitle.ReplaceAllString(text, ""); slices.Contains(Shipped(), name) {
		return name, nil
	}
	game, err := engine.ParseGame(typed)
	if unknown, ok := errors.AsType[*engine.UnknownError](err); ok {
		unknown.Known = slices.Concat(unknown.Known, Shipped(), []string{"FILE" + ending})
	}
	if err != nil {
		return "", err
	}
	return game.String(), nil
}

// ErrNotRun means that some work needs a user's script that is stored in a file, and the user has not allowed that
// script to run. Other errors wrap it.
var ErrNotRun = errors.New("its script has to be run")

// Known returns a built-in game or a shipped script by its typed name. A shipped script is returned as a [Game] whose
// calls are interrupted when ctx ends. For a user's script the error wraps [ErrNotRun].
func Known(ctx context.Context, typed string) (engine.Game, error) {
	name, err := Name(typed)
	if err != nil {
		return nil, err
	}
	if IsUserScript(name) {
		return nil, fmt.Errorf("%s is not one of the games that come with nimpass: %w", name, ErrNotRun)
	}
	if source, ok := ShippedSource(name); ok {
		return loadShipped(ctx, name, source)
	}
	return engine.ParseGame(name)
}

// Outline returns a stand-in for a script's game, which has the same name and the same kind of positions, but no moves.
// It lets a caller describe the game and count its positions when the script may not be run.
func Outline(d engine.Definition, form engine.Form, hasMayPass bool) (engine.Game, error) {
	if hasMayPass {
		d.MayPass = func(positions [][]int) ([]bool, error) { return make([]bool, len(positions)), nil }
	}
	switch form {
	case engine.MovesForm:
		d.Moves = func(engine.Position) ([]engine.Position, error) { return nil, nil }
	case engine.OptionsForm:
		d.Options = func(states [][]int) ([][]engine.Option, error) { return make([][]engine.Option, len(states)), nil }
	default:
		d.Leaves = func(int) ([]engine.Position, error) { return nil, nil }
	}
	return engine.Define(d)
}

// SizeLimit is the largest size of a script, in bytes.
const SizeLimit = 1 << 20

func tooLong(path string) error {
	return fmt.Errorf("%s is longer than the limit for a script, which is %d MiB", path, SizeLimit>>20)
}

// Read loads a game from a script's file. The typed text is the path, which may be followed by values for the script's
// constants, as in mine.star:P=4. The function print is used as in [Load].
func Read(ctx context.Context, typed string, print func(Line)) (engine.Game, error) {
	m, source, err := readMember(typed)
	if err != nil {
		return nil, err
	}
	name, err := m.name()
	if err != nil {
		return nil, err
	}
	return load(ctx, name, program{Path: m.path, Source: source, Settings: m.formatSettings()}, print)
}

// ReadSource returns the text that [Read] would run, and does not run it.
func ReadSource(typed string) (string, error) {
	_, source, err := readMember(typed)
	return source, err
}

func readMember(typed string) (member, string, error) {
	m, err := parseMember(typed)
	if err != nil {
		return member{}, "", err
	}
	source, err := readFile(m.path)
	if err != nil {
		return member{}, "", err
	}
	return m.apply(source)
}

func readFile(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", hint.With(fmt.Errorf("cannot read the script: %w", err),
			hint.Advice("nimpass games NAME, for a script to start from"))
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is a folder or a device, not a script", path)
	case info.Size() > SizeLimit:
		return "", tooLong(path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("cannot read the script: %w", err)
	}
	source, err := input.Text(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return source, nil
}
