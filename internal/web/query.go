package web

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/input"
	"nimpass/queries"
)

type queriesPage struct {
	frame
	Menus            []field
	Offered, Missing []offeredQuery
}

// An offeredQuery is an entry in a list of shipped queries or of SQL examples.
type offeredQuery struct {
	link
	About string // the query's description, or the reason why the file cannot answer it
}

func listQueries(r request) error {
	v := queriesPage{frame: r.frame("Questions"), Menus: r.menus(r.backend.Rules())}
	r.refuse(&v.frame, r.checkParams())
	for _, name := range ask.QueryNames() {
		if err := r.file.WhyUnanswerable(r.ctx, name, r.subject.Subject); err != nil {
			v.Missing = append(v.Missing, offeredQuery{link{Text: name}, err.Error()})
			continue
		}
		q, _ := ask.NewQuestion(name)
		description := r.file.QueryOf(r.ctx, q).Description
		v.Offered = append(v.Offered, offeredQuery{link{name, r.subject.link("/query/" + name)}, description})
	}
	r.send("queries.html", &v)
	return nil
}

type queryPage struct {
	frame
	Query     queries.Query
	Fields    []field
	Table     *resultPage
	Unoffered string // why no arguments would get an answer for this game and rule, if that is so
	Edit      string // the address of the SQL page with this query's SQL, if the file has the tables for it
}

func query(r request) error {
	q, err := ask.NewQuestion(r.PathValue("name"))
	if err != nil {
		return hint.Blame(hint.Absent, err)
	}
	if r.asksForLosses(q) {
		losses := r.subject.link("/query/losses", "heap_count", r.params.Get("heap_count"))
		http.Redirect(r.out, r.Request, losses, http.StatusSeeOther)
		return nil
	}
	v := queryPage{frame: r.frame(q.Name), Query: r.file.QueryOf(r.ctx, q)}
	v.Fields = r.form(v.Query)
	// If the query has required arguments and the address gives only a game and a rule, the page shows the form without
	// running the query.
	if r.checkParams() != nil || ask.Arguments(v.Query) == "" {
		v.Table, err = r.answer(q)
		if v.Table == nil && err == nil {
			return nil // A download has been sent.
		}
		r.refuse(&v.frame, err)
	} else if why := r.file.WhyUnanswerable(r.ctx, q.Name, r.subject.Subject); why != nil {
		v.Unoffered = why.Error()
	}
	edit, bound := []string{"q", v.Query.SQL}, r.file.Bound(r.ctx, q)
	for _, p := range v.Query.Params {
		edit = append(edit, ":"+p.Name, bound[p.Name])
	}
	if _, fits := queries.FindFor(r.about, q.Name); fits && err == nil { // The SQL would be refused as the query was.
		v.Edit = r.subject.link("/sql", edit...)
	}
	r.send("query.html", &v)
	return nil
}

// asksForLosses reports whether the request should be redirected to the query losses. That is so if it asks for the
// boards of value 0 under a rule that has no values: such a rule still has losses. The request must not fill in any
// field that the query losses lacks.
func (r request) asksForLosses(q *ask.Question) bool {
	value, err := input.Value(r.params.Get("value"))
	if q.Header.Gives != queries.GivesBoards || err != nil || value != 0 ||
		r.subject.Rule.HasValues || r.subjectErr != nil {
		return false
	}
	for name := range r.params {
		if r.params.Get(name) != "" && !slices.Contains([]string{"value", "heap_count", "game", "rule"}, name) {
			return false
		}
	}
	return true
}

// form returns the fields of a query's form, with a field for each parameter. The menu for the subject's rule offers
// only the rules under which the file can answer the query.
func (r request) form(q queries.Query) (fields []field) {
	rules := slices.DeleteFunc(slices.Clone(r.backend.Rules()), func(name string) bool {
		rule, _ := engine.ParseRule(name)
		return r.file.WhyUnanswerable(r.ctx, q.Name, r.subject.under(rule).Subject) != nil
	})
	menus := r.menus(rules)
	if r.backend.HasChoiceOfGame() && !ask.Takes(q, "game") {
		q.Params = append(slices.Clone(q.Params), queries.Param{Name: "game", Kind: queries.Game})
	}
	given := r.subject.Values() // the examples of the fields so far
	for _, p := range q.Params {
		f := field{Name: p.Name, Help: p.Help, Value: strings.Join(r.params[p.Name], " + "), Required: p.Required}
		if i := slices.IndexFunc(menus, func(m field) bool { return m.Name == p.Name }); i >= 0 {
			f = menus[i]
		} else if p.Kind == queries.Rule {
			f.Value = cmp.Or(f.Value, r.ruleToCompare(fields))
			f.Choices = withChoice(r.choosable(r.backend.Rules()), f.Value)
		} else if p.Kind == queries.Game || p.Name == "contains" && r.coordinates() != nil && f.Value == "" {
			continue
		} else if p.Kind == queries.Position {
			r.explainPosition(&f, q, given)
		}
		// The query periods lists all games and rules unless one is named, so its menus have an entry "all".
		if q.Header.Gives == queries.GivesPeriods && (p.Kind == queries.Game || p.Kind == queries.Rule) && !f.Hidden {
			f.Value, f.Required, f.EmptyChoice = r.params.Get(p.Name), false, "all"
		}
		fields = append(fields, f)
	}
	return r.subject.withHiddenFields(append(fields, r.limitField()...))
}

// ruleToCompare returns the rule to preselect in a menu, in a form that compares two rules. The argument holds the
// fields that come before the menu. The first menu gets the user's chosen rule. The second gets a different rule: the
// rule that follows a pass if the file has it, and otherwise another of the file's rules.
func (r request) ruleToCompare(earlier []field) string {
	chosen := r.subject.chosen
	for _, name := range append([]string{chosen.Name, chosen.AfterPass}, r.backend.Rules()...) {
		isTaken := slices.ContainsFunc(earlier, func(f field) bool { return f.Value == name })
		if !isTaken && slices.Contains(r.choosable(r.backend.Rules()), name) {
			return name
		}
	}
	return chosen.Name
}

// exampleInHelp matches the example position in the help of a parameter. That help is the same for every file, so the
// open file may be unable to answer for the example.
var exampleInHelp = regexp.MustCompile(`, such as [\d+]+(, or the state)?`)

// explainPosition adjusts a field that takes a position. In a file of states, it labels the field with the names of the
// coordinates. If the field is required, it puts an example that this file can answer into the field's help, and
// adds it to given, which holds the examples of the earlier fields. No two fields get the same example.
func (r request) explainPosition(f *field, q queries.Query, given ask.Values) {
	if names := r.coordinates(); names != nil {
		f.Label = strings.Join(names, ", ")
	}
	if !f.Required {
		return
	}
	example := r.example(func(position string) bool {
		values := maps.Clone(given)
		for _, p := range q.Params {
			if p.Required && given[p.Name] == "" {
				values[p.Name] = map[bool]string{true: position, false: "0"}[p.Kind == queries.Position]
			}
		}
		return !slices.Contains(slices.Collect(maps.Values(given)), position) && r.file.Accepts(r.ctx, q.Name, values)
	})
	given[f.Name] = example
	if example != "" {
		example = ", " + suchAs(example)
	}
	if exampleInHelp.MatchString(f.Help) {
		f.Help = exampleInHelp.ReplaceAllString(f.Help, example)
	} else {
		f.Help += example
	}
}

// limitField returns a field for the address's limit, if it has one, so that submitting the form keeps the limit. The
// form drops a page number and a download format, because those belong to the question as it was before any edit.
func (r request) limitField() []field {
	if r.params.Get("limit") == "" {
		return nil
	}
	return []field{{Name: "limit", Value: r.params.Get("limit")}}
}

// answer runs the question with the parameters of the address, and returns the requested page of its rows. If the
// request is for a download, it sends the download and returns a nil page.
func (r request) answer(q *ask.Question) (*resultPage, error) {
	if crossSite(r.Request) {
		return nil, errCrossSite
	}
	if r.subjectErr != nil {
		return nil, r.subjectErr
	}
	for _, name := range slices.Sorted(maps.Keys(r.params)) {
		for _, text := range r.params[name] {
			if name == "game" && text != "" {
				text = r.subject.Game // readSubject has resolved the typed text to a stored name.
			}
			if err := setParam(q, name, text); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	if err := q.TakeArguments(nil); err != nil {
		return nil, err
	}
	l, name := r.linker(), []string{q.Name, r.subject.Game, r.subject.Rule.Name}
	caption := r.subject.Game + " under " + r.subject.Rule.Name
	l.beside, _ = input.Position(cmp.Or(q.Value("fixed"), q.Value("heaps")))
	switch fileQuery := r.file.QueryOf(r.ctx, q); {
	case fileQuery.Header.Gives == queries.GivesPeriods && r.backend.HasChoiceOfGame():
		caption, name = "", []string{q.Name, q.Value("game"), q.Value("rule")}
	case !ask.Takes(fileQuery, "rule") || fileQuery.Header.CoversEachRule:
		// Each row names its own rule, or the query compares two rules, so the caption names only the game.
		caption, name, l.rule = r.subject.Game, name[:2], cmp.Or(q.Value("rule_a"), l.rule)
	}
	var given []string
	for _, p := range q.Params {
		if value := q.Value(p.Name); value != "" && p.Name != "game" && p.Name != "rule" {
			name, given = append(name, value), append(given, p.Name+" "+value)
		}
	}
	t, err := l.pagedOrDownload(fileName(name...), func(show ask.Show) ([]hint.Note, error) {
		return r.file.Answer(r.ctx, q, show)
	})
	if t != nil {
		caption = strings.Join(append([]string{caption}, given...), "; ")
		t.Caption, t.Limit = hint.Clip(strings.TrimPrefix(caption, "; ")), q.Limit
	}
	return t, err
}

// setParam applies one parameter of the address to the question. It accepts the parameters that every query page has,
// and returns an error for any other name that the query does not declare.
func setParam(q *ask.Question, name, text string) (err error) {
	i := slices.IndexFunc(q.Params, func(p queries.Param) bool { return p.Name == name })
	switch {
	case i >= 0:
		return q.Set(q.Params[i], text)
	case name == "limit" && text != "":
		q.Limit, err = input.Number(text)
	case !slices.Contains([]string{"limit", "page", "format", "game", "rule"}, name):
		err = fmt.Errorf("%s has no such parameter", q.Name)
	}
	return err
}

// shippedAnswer returns an answer that runs the named shipped query for the subject's game and rule. The values give
// any further parameters.
func (r request) shippedAnswer(name string, values ask.Values) answer {
	return func(show ask.Show) ([]hint.Note, error) {
		all := r.subject.Values()
		maps.Copy(all, values)
		q, err := ask.Ask(name, all)
		if err != nil {
			return nil, err
		}
		return r.file.Answer(r.ctx, q, show)
	}
}
