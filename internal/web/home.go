package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	"nimpass/internal/sqltext"
	"nimpass/schema"
)

// A homePage holds the template data that the home page has for every kind of file.
type homePage struct {
	frame
	Finding                  string // the opening sentence, which states the file's main result
	Boxes                    []box
	Summary, Digest, Command string
	Description              []string // paragraphs that describe the game, if the file has only one game
	Scripts                  []schema.Script
	Coordinates              string // the names of the coordinates, in a file of states
	Rules                    []engine.Rule
	HasMisere                bool
	Additions                []addition
}

// An addition is an object that a user has added to the file, with a link that opens it in the SQL page.
type addition struct {
	Type string
	Name link
}

// additions lists the file's additions. A table or a view links to its rows, and anything else to its definition.
func (r request) additions() (list []addition) {
	for _, object := range r.added {
		query := "SELECT * FROM " + sqltext.QuoteName(object.Name)
		if object.Type != "table" && object.Type != "view" {
			query = "SELECT sql FROM sqlite_master WHERE name = " + sqltext.QuoteText(object.Name)
		}
		name := link{Text: output.EscapeControls(object.Name)}
		if !r.static {
			name.Href = r.subject.link("/sql", "q", query)
		}
		list = append(list, addition{object.Type, name})
	}
	return list
}

// A box is a small form with a heading and one button, such as the form that looks a position up.
type box struct {
	ID, Heading, Action, Button string
	Fields                      []field
}

func home(r request) error {
	if err := r.checkParams("page", "find"); err != nil {
		return err
	}
	v, err := r.home()
	if err == nil {
		r.send(r.about.Kind().Name+".html", v)
	}
	return err
}

// Report returns the home page as a single HTML file that works without the server.
func Report(ctx context.Context, file *ask.File) ([]byte, error) {
	homeRequest, err := http.NewRequestWithContext(ctx, http.MethodGet, "/", nil)
	if err != nil {
		return nil, err
	}
	r := request{Request: homeRequest, ctx: ctx, file: file, static: true}
	if err := r.open(); err != nil {
		return nil, err
	}
	v, err := r.home()
	if err != nil {
		return nil, err
	}
	return render(r.about.Kind().Name+".html", v)
}

func (r request) home() (page, error) {
	v := homePage{
		frame: r.frame("nimpass"), Summary: hint.Clip(r.about.Summary()), Digest: r.about.StoredDigest(),
		Command: r.file.RemakeCommand(r.about), Coordinates: strings.Join(r.coordinates(), ", "),
		Additions: r.additions(),
	}
	for _, name := range r.backend.Rules() {
		if rule, err := engine.ParseRule(name); err == nil {
			v.Rules, v.HasMisere = append(v.Rules, rule), v.HasMisere || rule.Misere
		}
	}
	switch about := r.about.(type) {
	case schema.Atlas:
		return r.atlasHome(v, about)
	case schema.Sheets:
		return r.sheetsHome(v, about)
	}
	return r.datasetHome(v, r.about.(schema.Meta))
}

// examples lists the positions that may be suggested beside a field, in order of preference.
var examples = []string{"3+4+5", "2+3+4", "4+7", "2+5", "1+2+3", "2+3", "1+2", "7", "5", "3", "2", "1", "0"}

// example returns a position to suggest beside a field: the first that isUsable accepts of the examples or, in a file
// of states, of a few small states of the file. If isUsable accepts none, it returns "".
func (r request) example(isUsable func(position string) bool) string {
	candidates := examples
	if r.coordinates() != nil {
		candidates = r.file.SomeStates(r.ctx)
	}
	if i := slices.IndexFunc(candidates, isUsable); i >= 0 {
		return candidates[i]
	}
	return ""
}

// suchAs returns the help that gives an example, or "" if there is no example.
func suchAs(example string) string {
	if example == "" {
		return ""
	}
	return "such as " + example
}

func (r request) decides(position string) bool {
	return r.file.Decides(r.ctx, r.subject.Subject, position)
}

// boxes returns up to three forms: to look a position up, to list the positions that have a value, and to play. It
// leaves out a form that the file cannot answer for the subject. The arguments are passed on to backwardBox.
func (r request) boxes(backward string, known ...field) (boxes []box) {
	s := r.subject.Subject
	example := r.example(r.decides)
	boxes = append(boxes, r.lookUpBox(field{Help: suchAs(example)}))
	if !s.Rule.HasValues || r.file.WhyUnanswerable(r.ctx, backward, s) == nil {
		boxes = append(boxes, r.backwardBox(backward, known...))
	}
	if !r.cannotPlay(s.Game) {
		boxes = append(boxes, r.playBox(field{Help: "to start from", Value: example}, "you"))
	}
	return boxes
}

func (r request) lookUpBox(heaps field) box {
	heaps.Name, heaps.Required, heaps.Label = "heaps", true, strings.Join(r.coordinates(), ", ")
	return box{"worth", "Look a position up", "/position", "Show it",
		append([]field{heaps}, r.menus(r.backend.Rules())...)}
}

// backwardBox returns the form for the backward question: which positions have a given value? The form is sent to the
// named query. The fields in known ask for anything else that the query needs.
func (r request) backwardBox(query string, known ...field) box {
	value := field{Name: "value", Help: "0 for the losses", Required: true}
	heading := "From a value to its heaps"
	if r.coordinates() != nil {
		heading = "From a value to its states"
	}
	return box{"backward", heading, "/query/" + query, "List them",
		slices.Concat([]field{value}, known, r.menus(r.backend.Rules()))}
}

// cannotPlay reports whether no game against the file can start from a position of the named game, other than the empty
// board. To play, the file must be able to list the turns, and know what each is worth.
func (r request) cannotPlay(game string) bool {
	s := ask.Subject{Game: game, Rule: r.subject.chosen}
	return r.file.WhyUnanswerable(r.ctx, "options", s) != nil || r.coordinates() == nil && !r.file.Decides(r.ctx, s, "1")
}

// playBox returns the form that starts a game. Its menu offers only the games that can be played.
func (r request) playBox(heaps field, first string) box {
	who := field{Name: "play", Label: "who moves first", Value: first, Choices: []string{"you", "file"}}
	fields := slices.Insert(r.lookUpBox(heaps).Fields, 1, who)
	if i := slices.IndexFunc(fields, func(f field) bool { return f.Name == "game" }); i >= 0 {
		fields[i].Choices = slices.DeleteFunc(slices.Clone(fields[i].Choices), r.cannotPlay)
		if r.cannotPlay(fields[i].Value) { // The user must pick another game, and none is picked for them.
			fields[i].Value, fields[i].EmptyChoice = "", "choose one"
		}
	}
	return box{"start", "Play against the file", "/position", "Play", fields}
}

// headings and stateHeadings map the names of columns to the headings that the home page shows, in a file of heaps and
// in a file of states.
var (
	headings = map[string]string{
		"heaps": "board", "fixed": "fixed board", "heap_count": "heaps", "nim_sum": "nim-sum",
	}
	stateHeadings = map[string]string{
		"heaps": "state", "heap_count": "coordinates above 0", "counters": "their sum", "nim_sum": "nim-sum",
	}
)

// useHeadings replaces the names of the columns by readable headings. It does nothing if t is nil.
func (t *resultPage) useHeadings(ofStates bool) {
	words := headings
	if ofStates {
		words = stateHeadings
	}
	for i := 0; t != nil && i < len(t.Columns); i++ {
		t.Columns[i].Name = cmp.Or(words[t.Columns[i].Name], t.Columns[i].Name)
	}
}
