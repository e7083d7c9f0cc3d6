package web

import (
	"fmt"
	"strconv"
	"strings"

	"nimpass/engine"
	"nimpass/internal/words"
	"nimpass/schema"
)

type datasetPage struct {
	homePage
	Dataset  schema.Meta
	Verdicts []verdict
	Losses   *image // a picture of the losses, in a file of states
}

// A verdict answers, for one rule, whether the nim-sum of a position determines its value, and holds the evidence.
type verdict struct {
	Rule, Answer, Reason string
	Grid                 *grid
	Pairs                *resultPage // the first few witnesses: pairs with one nim-sum and different values
	Losses               *resultPage // the first few losses, if the file is partial or the rule has no values
	All                  link        // leads to the complete list of witnesses or losses
	Picture              *image      // a picture of the losses
}

// A grid counts the positions that have each nim-sum and value under one rule. It is shown as a table, or as a picture
// if the table would be too large to read.
type grid struct {
	Rule    string
	Values  []int
	Rows    [][]link // the counts, indexed by nim-sum and then by value
	Picture *image
	InRows  string // the address of the query groups, which gives the same counts as rows
}

const (
	gridCells  = 700       // the most cells in a grid that is shown as a table
	firstRows  = 8         // how many witnesses or losses the home page lists
	drawnLimit = 5_000_000 // the most positions in a file of heaps whose losses the home page draws
)

func (r request) datasetHome(home homePage, m schema.Meta) (page, error) {
	v := &datasetPage{homePage: home, Dataset: m}
	v.Title, v.Description, v.Scripts = gameName(m.Game)+" with a pass", r.file.Describe(r.ctx, m.Game), m.Scripts
	v.Boxes = r.boxes("heaps")
	var findings []string
	for _, name := range m.Rules {
		rule, err := engine.ParseRule(name)
		if err != nil {
			return nil, err
		}
		r.subject = r.subject.under(rule)
		judge := r.witnessVerdict
		if m.Partial || !rule.HasValues {
			judge = r.lossVerdict
		}
		verdict, finding, err := judge(m)
		if err != nil {
			return nil, err
		}
		v.Verdicts, findings = append(v.Verdicts, verdict), append(findings, finding)
	}
	// With more than three coordinates, a picture would show a slice that nobody chose.
	if (len(m.Coordinates) == 2 || len(m.Coordinates) == 3) && m.Positions > 0 {
		var err error
		v.Losses, err = r.imageOf("losses", home.Subject, "",
			"Where the losses lie. The query “losses” lists them as a table.")
		if err != nil {
			return nil, err
		}
	}
	v.Finding = strings.Join(findings[:min(len(findings), 3)], " ")
	return v, nil
}

// witnessVerdict returns the verdict for the subject's rule, from a search for witnesses. The finding is a summary for
// the top of the page.
func (r request) witnessVerdict(m schema.Meta) (v verdict, finding string, err error) {
	rule := r.subject.Rule
	v = verdict{Rule: rule.Name, Answer: "Yes"}
	rows, err := r.linker().first(firstRows, r.shippedAnswer("witnesses", nil))
	switch {
	case err != nil:
		return v, "", err
	case rows.Rows != nil:
		v.Answer = "No"
		v.Reason = "The two positions in each row have the same nim-sum, so they have the same value without a pass. " +
			"Under this rule they have different values."
		v.Pairs, v.All = rows, link{"All witnesses", r.subject.link("/query/witnesses")}
		pair := rows.Rows[0]
		finding = fmt.Sprintf("Under %s, the nim-sum does not decide the value. "+
			"The smallest pair in this file that shows it is %s and %s: "+
			"they share a nim-sum, but %[2]s is worth %[4]s and %[3]s is worth %[5]s.",
			rule.Name, pair[1].Text, pair[3].Text, pair[2].Text, pair[4].Text)
	case rule.Laws().OfNimSum != nil:
		v.Reason = "This is proved for positions of any size."
		finding = fmt.Sprintf("Under %s, the nim-sum decides the value.", rule.Name)
	default:
		// The query witnesses ignores the empty board, whose value may still differ from the value of the other boards
		// of nim-sum 0. So the claim must exclude the empty board.
		each, all := "non-empty board", "non-empty boards with the same nim-sum have the same value"
		if m.HasStates() {
			each = "state that is not all zeros"
			all = "states with the same nim-sum have the same value, " +
				"leaving aside the state of all zeros if it has no move"
		}
		finding = fmt.Sprintf("Under %s, the nim-sum decides the value of each %s within these bounds.",
			rule.Name, each)
		v.Reason = "Within these bounds, " + all + ". That may fail for larger bounds."
	}
	v.Grid, err = r.grid()
	return v, finding, err
}

// lossVerdict returns the verdict for the subject's rule when there can be no search for witnesses, because the file is
// partial or the rule has no values. The verdict lists the smallest losses instead. The finding is a summary for the
// top of the page.
func (r request) lossVerdict(m schema.Meta) (v verdict, finding string, err error) {
	name := r.subject.Rule.Name
	v = verdict{Rule: name, Answer: "This rule has no values", All: link{"All losses", r.subject.link("/query/losses")}}
	v.Reason = "The players have different moves, so there are only wins and losses. These are the smallest losses."
	if r.subject.Rule.Misere {
		v.Reason = "A player with no turn wins, and Grundy values are for normal play. These are the smallest losses."
	}
	finding = fmt.Sprintf("Under %s, a position is a win or a loss, and has no value.", name)
	if m.Partial {
		v.Answer = "This file cannot tell"
		v.Reason = "This file is partial: it keeps only the positions with the lowest values. These are its smallest " +
			"losses."
		finding = fmt.Sprintf("Under %s, the value is at most %d in %s within these bounds.",
			name, m.MaxValue, words.Count(m.Positions, "position"))
	}
	if m.Partial && m.MaxValue == 0 {
		finding = fmt.Sprintf("Under %s, the player to move loses %s within these bounds.",
			name, words.Count(m.Positions, "position"))
	}
	v.Losses, err = r.linker().first(firstRows, r.shippedAnswer("losses", nil))
	v.Losses.useHeadings(m.HasStates())
	if err == nil && !m.HasStates() && m.Limits().Holds(engine.Position{1, 1, 1}) && m.Positions <= drawnLimit {
		v.Picture, err = r.imageOf("losses", r.subject, "",
			"For each pair of heaps, the smallest third heap that makes a loss. The query “losses” lists the losses "+
				"as a table.")
	}
	return v, finding, err
}

func (r request) grid() (*grid, error) {
	g := &grid{Rule: r.subject.Rule.Name, InRows: r.subject.link("/query/groups")}
	groups, err := r.file.Groups(r.ctx, g.Rule, gridCells)
	if err != nil {
		return nil, err
	}
	if groups == nil {
		g.Picture, err = r.imageOf("groups", r.subject, "",
			"Nim-sum against value under "+g.Rule+". The query “groups” gives the same data as a table.")
		return g, err
	}
	for value := range groups[0] {
		g.Values = append(g.Values, value)
	}
	for nimSum, counts := range groups {
		row := make([]link, len(counts))
		for value, n := range counts {
			if n > 0 {
				row[value].Text = strconv.Itoa(n)
			}
			if n > 0 && !r.static {
				row[value].Href = r.subject.link("/query/heaps",
					"value", strconv.Itoa(value), "nim_sum", strconv.Itoa(nimSum))
			}
		}
		g.Rows = append(g.Rows, row)
	}
	return g, nil
}
