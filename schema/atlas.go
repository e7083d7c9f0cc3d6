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
)

// An AtlasSpec specifies an atlas: its games, its rules and the budget of its search.
type AtlasSpec struct {
	Games        []string // the games that are named one by one, by their stored names
	Octals       int      // adds every octal code of at most this many digits
	Subtractions int      // adds every subtraction set whose amounts are at most this number
	Rules        []string
	Budget       engine.Budget
	// Defined holds the games named in Games that come from [engine.Define]. Scripts that nimpass ships need not be
	// listed.
	Defined []engine.Game
}

// DefaultAtlas returns the spec of an atlas of the given games, with the default rule and budget.
func DefaultAtlas(games ...string) AtlasSpec {
	return AtlasSpec{Games: games, Rules: []string{"restrictive"},
		Budget: engine.Budget{MaxHeap: 2000, MaxClasses: 100, Effort: 1}}
}

// Game returns the named game. If the game is a user's script that is not in s.Defined, the error wraps
// [ErrScriptNotRun].
func (s AtlasSpec) Game(name string) (engine.Game, error) {
	if i := slices.IndexFunc(s.Defined, func(g engine.Game) bool { return g.String() == name }); i >= 0 {
		return s.Defined[i], nil
	}
	return script.Known(context.Background(), name)
}

// List returns the games of the atlas without repeats: the named games in order, then the octal codes, then the
// subtraction sets. It returns an error if the spec is not valid.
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

// numericFlags returns the numbers of the spec. The first two choose families of games, and the rest are the budget.
func (s *AtlasSpec) numericFlags() []numericFlag {
	return []numericFlag{
		{"octals", &s.Octals}, {"subtractions", &s.Subtractions},
		{"max_heap", &s.Budget.MaxHeap}, {"max_classes", &s.Budget.MaxClasses}, {"effort", &s.Budget.Effort},
	}
}

// Command returns the command line that makes the atlas.
func (s AtlasSpec) Command() string {
	command := strings.Join(append([]string{"nimpass atlas"}, s.Games...), " ")
	command += " --rules " + strings.Join(s.Rules, ",")
	for i, number := range s.numericFlags() {
		if isFamily := i < 2; *number.value > 0 || !isFamily {
			command += number.commandText()
		}
	}
	return command
}

// Summary describes the atlas in one line.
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

// Atlas is the [Description] of an atlas: the spec that it was made from, and a record of the result.
type Atlas struct {
	AtlasSpec
	Charts      int64 // the number of rows in the games table, one for each game and rule
	Solved      int64 // how many of the charts are solved
	Digest      string
	ToolVersion string
	Scripts     []Script // the scripts of the games that are not built in
}

// Format returns the format number, which depends on whether the atlas carries a script.
func (a Atlas) Format() int {
	if a.Scripts != nil {
		return scriptedAtlasFormat
	}
	return atlasFormat
}

// Carried returns the scripts that are stored in the atlas.
func (a Atlas) Carried() []Script { return a.Scripts }

// AskedRules returns the rules that the file was made for.
func (a Atlas) AskedRules() []string { return a.Rules }

// DefaultRule returns the rule of a question that names none.
func (a Atlas) DefaultRule() string { return DefaultAmong(a.AskedRules()) }

// StoredDigest returns the field Digest.
func (a Atlas) StoredDigest() string { return a.Digest }

// Kind returns the names for this kind of file.
func (Atlas) Kind() Kind { return Kind{"atlas", "an atlas", "atlases", "atlas"} }

// Objects returns the tables of the atlas.
func (a Atlas) Objects() ([]Object, error) { return renderDDL(a, nil, "tables.sql") }

// Extras returns the readme table, and the table members if a script has constants.
func (a Atlas) Extras(func(string) string) ([]Object, error) {
	return renderDDL(a, nil, "extras.sql")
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
	for _, number := range a.numericFlags() {
		entries[number.key] = strconv.Itoa(*number.value)
	}
	return entries
}

// Details yields the keys and values that nimpass info shows.
func (a Atlas) Details() iter.Seq2[string, string] {
	return details(a, a.Entries(), "games octals subtractions rules max_heap max_classes effort charts solved")
}

func (Atlas) read(ctx context.Context, from source) (_ Description, err error) {
	a, r := Atlas{}, entryReader{entries: from.entries}
	a.Games = strings.Fields(r.text("games", gamesEntry))
	a.Rules = strings.Split(r.text("rules", rulesEntry), ",")
	a.Digest, a.ToolVersion = r.provenance()
	a.Charts, a.Solved = r.number("charts"), r.number("solved")
	for _, number := range a.numericFlags() {
		*number.value = int(r.number(number.key))
	}
	a.Scripts, err = from.readScripts(ctx, a.Games)
	if err := cmp.Or(r.err, err); err != nil {
		return a, err
	}
	return a, r.checkRoundTrip(a)
}
