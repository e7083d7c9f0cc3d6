package schema

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"nimpass/engine"
	"nimpass/internal/script"
	"nimpass/internal/words"
)

// An AtlasSpec says which atlas is meant.
type AtlasSpec struct {
	Games        []string // those that are named, as they are stored
	Octals       int      // also every octal code of at most this many digits
	Subtractions int      // also every subtraction set within 1 to this
	Rules        []string
	Budget       engine.Budget
	// Defined has those of Games that come from [engine.Define], unless nimpass ships them.
	Defined []engine.Game
}

// DefaultAtlas returns the atlas of those games with the default rule and budget.
func DefaultAtlas(games ...string) AtlasSpec {
	return AtlasSpec{Games: games, Rules: []string{"restrictive"},
		Budget: engine.Budget{MaxHeap: 2000, MaxClasses: 100, Effort: 1}}
}

// Game returns the game of that name. For a script that Defined lacks, the error wraps [ErrScriptNotRun].
func (s AtlasSpec) Game(name string) (engine.Game, error) {
	if i := slices.IndexFunc(s.Defined, func(g engine.Game) bool { return g.String() == name }); i >= 0 {
		return s.Defined[i], nil
	}
	return script.Known(context.Background(), name)
}

// List returns the games in the order asked for, each once, or says why there can be no such atlas.
func (s AtlasSpec) List() ([]engine.Game, error) {
	for i, rule := range s.Rules {
		if err := s.Budget.Check(rule); err != nil {
			return nil, err
		}
		if slices.Index(s.Rules, rule) < i {
			return nil, fmt.Errorf("the rule %s is named twice", rule)
		}
	}
	var games []engine.Game
	for _, name := range s.Games {
		game, err := s.Game(name)
		if err == nil {
			err = engine.CheckSum(game, "an atlas")
		}
		if err != nil {
			return nil, err
		}
		games = append(games, game)
	}
	octals, errOctals := engine.Octals(s.Octals)
	subtractions, errSubtractions := engine.Subtractions(s.Subtractions)
	if err := errors.Join(errOctals, errSubtractions); err != nil {
		return nil, err
	}
	seen := make(map[string]bool)
	games = slices.DeleteFunc(slices.Concat(games, octals, subtractions), func(game engine.Game) bool {
		repeated := seen[game.String()]
		seen[game.String()] = true
		return repeated
	})
	if len(games) == 0 || len(s.Rules) == 0 {
		return nil, errors.New("an atlas needs a game and a rule")
	}
	return games, nil
}

// numbers returns the entries that are numbers, and are flags too.
func (s *AtlasSpec) numbers() []bound {
	return []bound{
		{"octals", &s.Octals}, {"subtractions", &s.Subtractions},
		{"max_heap", &s.Budget.MaxHeap}, {"max_classes", &s.Budget.MaxClasses}, {"effort", &s.Budget.Effort},
	}
}

// Command returns the command line that makes the atlas.
func (s AtlasSpec) Command() string {
	command := strings.Join(append([]string{"nimpass atlas"}, s.Games...), " ") + " --rules " + strings.Join(s.Rules, ",")
	for i, number := range s.numbers() {
		if isFamily := i < 2; *number.value > 0 || !isFamily {
			command += number.flag()
		}
	}
	return command
}

// Summary puts the atlas in one line.
func (s AtlasSpec) Summary() string {
	parts := slices.Clone(s.Games)
	if s.Octals > 0 {
		parts = append(parts, "the octal codes of "+atMost(s.Octals, "digit"))
	}
	if s.Subtractions > 0 {
		parts = append(parts, fmt.Sprint("the subtraction sets within 1 to ", s.Subtractions))
	}
	return fmt.Sprintf("an atlas of %s; rules %s", strings.Join(parts, ", "), strings.Join(s.Rules, ", "))
}

// Atlas is what an atlas says about itself.
type Atlas struct {
	AtlasSpec
	Charts      int64 // rows of the games table
	Solved      int64 // of those
	Digest      string
	ToolVersion string
	Scripts     []Script // of the games that have one
}

// Format returns [AtlasVersion], or [ScriptedAtlasVersion] for an atlas that carries a script.
func (a Atlas) Format() int {
	if a.Scripts != nil {
		return ScriptedAtlasVersion
	}
	return AtlasVersion
}

// Carried returns Scripts.
func (a Atlas) Carried() []Script { return a.Scripts }

// Kind names an atlas.
func (Atlas) Kind() Kind { return Kind{"atlas", "an atlas", "atlases", "atlas"} }

// Objects returns the tables of the atlas.
func (a Atlas) Objects() ([]Object, error) { return expand("atlas", nil, a, "tables.sql") }

// Extras returns the readme table.
func (a Atlas) Extras(func(string) string) ([]Object, error) {
	return expand("atlas", nil, a, "readme")
}

// Entries returns the rows of the dataset table.
func (a Atlas) Entries() map[string]string {
	entries := map[string]string{
		"format_version": strconv.Itoa(a.Format()),
		"tool_version":   a.ToolVersion,
		"games":          strings.Join(a.Games, " "),
		"rules":          strings.Join(a.Rules, ","),
		"charts":         strconv.FormatInt(a.Charts, 10),
		"solved":         strconv.FormatInt(a.Solved, 10),
		"digest":         a.Digest,
	}
	for _, number := range a.numbers() {
		entries[number.key] = strconv.Itoa(*number.value)
	}
	return entries
}

// Details yields what nimpass info shows.
func (a Atlas) Details() iter.Seq2[string, string] {
	return details(a, a.Entries(), "games octals subtractions rules max_heap max_classes effort charts solved")
}

func (blank Atlas) read(ctx context.Context, c *connection, stored catalogue, entries map[string]string) (_ Description, err error) {
	a, r := Atlas{}, entryReader{entries: entries}
	a.Games = strings.Fields(r.text("games", `(?:(?:`+words.GamePattern+`) ?)*`))
	a.Rules = strings.Split(r.text("rules", `[a-z0-9_,]+`), ",")
	a.Digest, a.ToolVersion = r.provenance()
	a.Charts, a.Solved = r.number("charts"), r.number("solved")
	for _, number := range a.numbers() {
		*number.value = int(r.number(number.key))
	}
	if blank.Scripts != nil {
		a.Scripts, err = readScripts(ctx, c, stored, a.Games)
	}
	if err := cmp.Or(r.err, err); err != nil {
		return a, err
	}
	return a, r.matches(a)
}
