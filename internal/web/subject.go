package web

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/script"
)

// A subject is the game and the rule that a page is about. The page's heading, links, menus and download names all come
// from its subject, so the game and the rule carry over from one page to the next.
type subject struct {
	ask.Subject
	// chosen is the rule that the user picked, which can differ from Rule, the rule in force. For example, a pass under
	// restrictive leads to a position under plain. On the page of that position, Rule is plain and chosen is still
	// restrictive, and links to pages other than positions go back to restrictive.
	chosen    engine.Rule
	namesGame bool // addresses must name the game, usually because the file can have several games
}

// link returns the address of path with the subject's game and rule as parameters. The pairs give more parameters, as
// alternating names and values.
func (s subject) link(path string, pairs ...string) string {
	if s.namesGame {
		pairs = append(pairs, "game", s.Game)
	}
	return address(path, append(pairs, "rule", s.Rule.Name)...)
}

// position returns the address of a position's page. The position must be in its stored form, such as 1+2.
func (s subject) position(stored string, pairs ...string) string {
	if s.chosen != s.Rule {
		pairs = append(pairs, "chosen", s.chosen.Name)
	}
	return s.link("/position/"+url.PathEscape(stored), pairs...)
}

// under returns a copy of the subject in which the user has picked rule, so that it is both chosen and in force.
func (s subject) under(rule engine.Rule) subject {
	s.Rule, s.chosen = rule, rule
	return s
}

// after returns a copy of the subject in which a turn has put rule in force. The chosen rule stays the same.
func (s subject) after(rule engine.Rule) subject {
	s.Rule = rule
	return s
}

// gameName returns the name of a game for a heading, shortened if it is very long. A user's script is named as one,
// because it may have the name of a built-in game and other moves.
func gameName(stored string) string {
	if script.IsUserScript(stored) {
		return hint.Clip(strings.TrimPrefix(stored, "script:")) + " (a user’s script)"
	}
	return hint.Clip(stored)
}

// withHiddenFields returns the fields in shown, preceded by hidden fields that carry the subject's game and rule
// through a form. It adds no hidden field for a name that shown already has.
func (s subject) withHiddenFields(shown []field) (fields []field) {
	for _, f := range []field{{Name: "game", Value: s.Game}, {Name: "rule", Value: s.Rule.Name}} {
		isShown := slices.ContainsFunc(shown, func(g field) bool { return g.Name == f.Name })
		if (s.namesGame || f.Name != "game") && !isShown {
			f.Hidden = true
			fields = append(fields, f)
		}
	}
	return append(fields, shown...)
}

var notInFileName = regexp.MustCompile(`[^\pL\pN_.+]+`)

// fileName joins the non-empty parts into a safe name for a download, such as heaps-nim-plain-4.
func fileName(parts ...string) string {
	name := []rune(strings.Trim(notInFileName.ReplaceAllString(strings.Join(parts, " "), "-"), "-"))
	return string(name[:min(len(name), 120)])
}

// address returns path with a query string. The pairs are alternating names and values, and a pair with an empty value
// is left out.
func address(path string, pairs ...string) string {
	values := make(url.Values)
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			values.Set(pairs[i], pairs[i+1])
		}
	}
	return strings.TrimSuffix(path+"?"+values.Encode(), "?")
}

// readParams parses a query string. It returns an error if a parameter cannot be parsed or has two different values, so
// that nothing is dropped silently. A semicolon is ordinary text. A hyphen in a name is read as an underscore, so that
// the name of a flag (nim-sum) works as well as the name of the parameter (nim_sum).
func readParams(query string) (url.Values, error) {
	typed, err := url.ParseQuery(strings.ReplaceAll(query, ";", "%3B"))
	if _, ok := errors.AsType[url.EscapeError](err); ok {
		return nil, errors.New("the address has a % that is not followed by two hex digits: write a literal % as %25")
	}
	params := make(url.Values)
	for _, name := range slices.Sorted(maps.Keys(typed)) {
		normalised := strings.ReplaceAll(name, "-", "_")
		params[normalised] = append(params[normalised], typed[name]...)
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if name == "contains" { // Its values add up: 3 and 3 are two heaps.
			continue
		}
		params[name] = slices.Compact(params[name])
		if values := params[name]; len(values) > 1 {
			return params, hint.GivenTwice(fmt.Sprintf("the parameter %q", name), values[0], values[1])
		}
	}
	return params, err
}

// checkParams returns an error if the address has a parameter that is not among names. Every page also
// accepts the parameters game and rule, but an invalid game or rule is an error too.
func (r request) checkParams(names ...string) error {
	for _, name := range slices.Sorted(maps.Keys(r.params)) {
		if !slices.Contains(names, name) && name != "game" && name != "rule" {
			return fmt.Errorf("this page has no parameter %q", name)
		}
	}
	return r.subjectErr
}

// readSubject returns the game and the rule that the address names, or the file's defaults where it names none. Even
// with an error, the subject is usable: it has the default in place of the invalid game or rule.
func (r request) readSubject() (subject, error) {
	defaultRule, _ := engine.ParseRule(r.file.DefaultRule(r.ctx))
	firstGame := cmp.Or(r.backend.Games(r.ctx)...)
	s := subject{ask.Subject{Game: firstGame}, defaultRule, r.backend.HasChoiceOfGame()}.under(defaultRule)
	name, errGame := r.resolveGame(cmp.Or(r.typedGame(), s.Game))
	if inPath, inQuery := r.PathValue("game"), r.params.Get("game"); inPath != "" && inQuery != "" {
		if other, _ := r.resolveGame(inQuery); other != name {
			errGame = cmp.Or(errGame, hint.GivenTwice("the game", inPath, inQuery))
		}
	}
	rule, errRule := engine.ParseRule(cmp.Or(r.params.Get("rule"), r.file.DefaultRuleFor(r.ctx, name)))
	chosen, errChosen := engine.ParseRule(cmp.Or(r.params.Get("chosen"), r.params.Get("start_rule"), rule.Name))
	if errRule == nil && errChosen == nil {
		s = s.under(chosen).after(rule)
	}
	if errGame == nil {
		s.Game, s.namesGame = name, s.namesGame || name != s.Game
	}
	return s, cmp.Or(errGame, errRule, errChosen)
}

// candidateGames returns the stored names of all the games that the text could mean. It tries the text as an ordinary
// game name, as a bare subtraction set ("2,7,12"), as the digits of an octal code ("77"), and as the name of a script.
func candidateGames(text string) (names []string) {
	for _, family := range []string{"", "subtract:", "octal:0.", "script:"} {
		if name, err := script.Name(family + strings.TrimSpace(text)); err == nil {
			names = append(names, name)
		}
	}
	return names
}

// resolveGame returns the stored name of the game that the user typed. If the text could mean several games, it prefers
// one that the file has. If the text names no game, the error suggests only games of this file.
func (r request) resolveGame(typed string) (string, error) {
	games := r.backend.Games(r.ctx)
	name, err := r.file.GameName(r.ctx, typed)
	for _, candidate := range append([]string{name}, candidateGames(typed)...) {
		if slices.Contains(games, candidate) {
			return candidate, nil
		}
	}
	if _, unknown := errors.AsType[*engine.UnknownError](err); !unknown {
		return name, err
	}
	const shown = 8
	some := strings.Join(games[:min(len(games), shown)], ", ")
	if len(games) > shown {
		some += ", or the search on the home page to find another game"
	}
	return "", hint.With(fmt.Errorf("this file has no game %q%s", typed, hint.Nearest(typed, games)),
		hint.Advice("%s", some))
}

func (r request) typedGame() string { return cmp.Or(r.PathValue("game"), r.params.Get("game")) }

// addressWith returns the request's own address with one parameter set to a new value. It drops the page number, so the
// new address starts at the first page unless name is "page".
func (r request) addressWith(name, value string) string {
	values := maps.Clone(r.params)
	values.Del("page")
	values.Del("leave") // These two hold a turn that was refused, which must not be tried again.
	values.Del("turn")
	values.Set(name, value)
	return cmp.Or(r.URL.EscapedPath(), "/") + "?" + values.Encode()
}

// A field is one input of a form. It is a menu if it has choices.
type field struct {
	Name, Help, Value string
	Label             string // shown instead of Name, if it is not empty
	Required, Hidden  bool
	Focus             bool // the field has the focus when the page opens
	Choices           []string
	EmptyChoice       string // the label of a menu's entry for choosing nothing; empty if there is no such entry
}

// longestMenu is the largest number of games in a menu. If the file has more, the form has a text field instead.
const longestMenu = 100

// menus returns the form fields that choose the subject: one for the game, and one for the rule, which offers the given
// rules. A field is hidden or left out if there is nothing to choose between.
func (r request) menus(rules []string) (fields []field) {
	s := r.subject.under(r.subject.chosen)
	if games := r.backend.Games(r.ctx); len(games) > 1 {
		fields = append(fields, field{Name: "game", Value: s.Game, Required: true})
		if len(games) <= longestMenu {
			fields[0].Choices = withChoice(games, s.Game)
		} else if r.subjectErr != nil {
			fields[0].Value = r.typedGame()
		}
	}
	rules = withChoice(r.choosable(rules), s.Rule.Name)
	if len(rules) > 1 {
		fields = append(fields, field{Name: "rule", Value: s.Rule.Name, Choices: rules})
	}
	return s.withHiddenFields(fields)
}

// choosable returns the rules that a menu should offer. It leaves out any rule that is only a stage of play under
// another rule, as no_repeat_passed is a stage of no_repeat.
func (r request) choosable(rules []string) []string {
	return slices.DeleteFunc(slices.Clone(rules), func(name string) bool { return r.file.IsStageRule(r.ctx, name) })
}

// withChoice returns the choices of a menu, with chosen appended if it is missing. Otherwise the browser would select
// another entry, and submitting the form would change the choice without the user noticing.
func withChoice(choices []string, chosen string) []string {
	if chosen == "" || slices.Contains(choices, chosen) {
		return choices
	}
	return append(slices.Clone(choices), chosen)
}
