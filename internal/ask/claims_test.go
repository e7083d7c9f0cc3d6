package ask_test

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"nimpass/engine"
	"nimpass/internal/ask"
	"nimpass/internal/hint"
	"nimpass/internal/output"
	kit "nimpass/internal/testkit"
	"nimpass/queries"
	"nimpass/schema"
)

// An inquiry is a question about one game, with the answer that a file gave. Its oracle answers the same question by
// brute force, also for boards outside the file's bounds.
type inquiry struct {
	*kit.Oracle
	name, rule string
	values     ask.Values
	boards     []string // every board up to some number of counters, whatever the file's bounds
	shown      []string // the first cell of each row of the answer
}

func number(text string) int {
	n, _ := strconv.Atoi(strings.ReplaceAll(text, ",", ""))
	return n
}

// meets reports whether the board answers the query heaps or losses.
func (in inquiry) meets(p string) bool {
	rest := kit.Heaps(p)
	for _, heap := range kit.Heaps(in.values["contains"]) {
		i := slices.Index(rest, heap)
		if i < 0 {
			return false
		}
		rest = slices.Delete(rest, i, i+1)
	}
	is := func(name string, n int) bool { return in.values[name] == "" || number(in.values[name]) == n }
	return in.Mex(p, in.rule) == number(in.values["value"]) &&
		is("nim_sum", in.NimSum(p)) && is("heap_count", len(kit.Heaps(p))) && is("counters", kit.Counters(p))
}

// answers lists the boards that would give the question a row, in a file that held them all.
func (in inquiry) answers() (found []string) {
	first := make(map[int]int) // the value of the first board of each nim-sum
	for _, p := range in.boards {
		var answers bool
		switch in.name {
		case "heaps", "losses":
			answers = in.meets(p)
		case "company":
			answers = kit.Counters(p) < 5 &&
				in.Mex(kit.Sum(p, in.values["a"]), in.rule) != in.Mex(kit.Sum(p, in.values["b"]), in.rule)
		case "witnesses", "components":
			if p == "0" || in.name == "components" && len(kit.Heaps(p)) > 1 {
				continue
			}
			if _, seen := first[in.NimSum(p)]; !seen {
				first[in.NimSum(p)] = in.Mex(p, in.rule)
			}
			answers = first[in.NimSum(p)] != in.Mex(p, in.rule)
		}
		if answers {
			found = append(found, p)
		}
	}
	return found
}

func (in inquiry) completeTo(counters int) bool {
	return !slices.ContainsFunc(in.answers(), func(p string) bool {
		return kit.Counters(p) <= counters && !slices.Contains(in.shown, p)
	})
}

// claims maps a pattern for each sentence that a dataset's note can print to a function that checks whether the
// sentence is true. The function receives the pattern's submatches as n.
var claims = map[string]func(in inquiry, n []string) bool{
	`^Impossible at any bounds, in .* under \w+: .*at least (\d+) counters?\.$`: func(in inquiry, n []string) bool {
		in.values = maps.Clone(in.values)
		delete(in.values, "counters")
		return in.completeTo(number(n[1]) - 1)
	},
	`^Impossible at any bounds, in .* under \w+: .*every board of nim-sum (\d+) is worth (\d+)\.$`: func(in inquiry, n []string) bool {
		return !slices.ContainsFunc(in.boards, func(p string) bool {
			return in.NimSum(p) == number(n[1]) && in.Mex(p, in.rule) != number(n[2])
		})
	},
	`^Impossible at any bounds, in .* under \w+: `: func(in inquiry, _ []string) bool { return in.answers() == nil },
	`^This list is complete whatever the bounds\.$`: func(in inquiry, _ []string) bool {
		return in.completeTo(math.MaxInt)
	},
	`^No such board has fewer than (\d+) counters\.$`: func(in inquiry, n []string) bool {
		return len(in.shown) == 0 && in.completeTo(number(n[1])-1)
	},
	`^If one more heap is added .* exactly one size `: func(in inquiry, _ []string) bool {
		found, value, known := 0, number(in.values["value"]), in.values["contains"]
		for heap := range value + kit.Counters(known) + 4 {
			if in.Mex(kit.Sum(known, strconv.Itoa(heap)), in.rule) == value {
				found++
			}
		}
		return found == 1 && in.values["counters"]+in.values["nim_sum"] == ""
	},
	`^Companies \(.*\) tried: ([\d,]+)\. `: func(in inquiry, n []string) bool {
		fits := func(c, side string) bool { return slices.Contains(in.Positions, kit.Sum(c, in.values[side])) }
		return number(n[1]) == len(slices.DeleteFunc(slices.Clone(in.Positions), func(c string) bool {
			return !fits(c, "a") || !fits(c, "b")
		}))
	},
	`^Searched .*, and no further\.$|ithin these bounds`: func(in inquiry, _ []string) bool {
		return len(in.shown) > 0 || !slices.ContainsFunc(in.answers(), func(p string) bool {
			return in.name == "heaps" && slices.Contains(in.Positions, p)
		})
	},
}

func randomQuestion(r *rand.Rand, o *kit.Oracle, boards []string, rule string) (string, ask.Values) {
	pick := func(from []string) string { return from[r.IntN(min(len(from), 1+r.IntN(60)))] }
	values := ask.Values{"rule": rule}
	name := pick([]string{"heaps", "heaps", "heaps", "heaps", "losses", "witnesses", "components", "company"})
	// Conditions that are taken from a real board are those most likely to catch a false claim.
	p, known := pick(boards), map[string]int{}
	switch name {
	case "company":
		values["a"], values["b"] = pick(o.Positions), pick(o.Positions)
	case "losses":
		known["heap_count"] = r.IntN(4)
	case "heaps":
		values["value"] = strconv.Itoa(o.Mex(p, rule) + r.IntN(4)/3)
		values["contains"] = pick([]string{"", "", "", "", "0", p, pick(boards)})
		known = map[string]int{"nim_sum": o.NimSum(p), "heap_count": len(kit.Heaps(p)), "counters": kit.Counters(p)}
	}
	for _, parameter := range slices.Sorted(maps.Keys(known)) {
		if r.IntN(3) == 0 {
			values[parameter] = strconv.Itoa(known[parameter] + r.IntN(5)/4)
		}
	}
	return name, values
}

func answer(t *testing.T, file *ask.File, name string, values ask.Values) (first []string, notes []hint.Note) {
	t.Helper()
	q, err := ask.Ask(name, values)
	kit.Must(t, err)
	notes, err = file.Answer(t.Context(), q, func(rows output.Rows) error {
		row, err := rows.Next()
		for ; row != nil && err == nil; row, err = rows.Next() {
			first = append(first, row[0].Text)
		}
		return err
	})
	kit.Must(t, err)
	return first, notes
}

func opened(t *testing.T, path string) *ask.File {
	file := &ask.File{Path: path}
	t.Cleanup(func() { kit.Must(t, file.Close()) })
	return file
}

func TestEveryClaimOfADatasetHolds(t *testing.T) {
	r, boards, printed := rand.New(rand.NewPCG(43, 44)), kit.Within(engine.Bounds{MaxCounters: 9}), map[string]int{}
	// In the first of these games a heap of 3 is worth 4. In the second, an odd number of passes has witnesses beyond
	// the bounds.
	oracles := []*kit.Oracle{
		kit.OctalOracle(t, "4.333", "plain,permissive", 2),
		kit.OctalOracle(t, "0.333", "restrictive_3,nonempty_5", 1),
	}
	for range kit.Rounds(150) {
		oracles = append(oracles, kit.RandomOracle(t, r))
	}
	for range kit.Rounds(20) {
		oracles = append(oracles, kit.RandomScript(t, r, true))
	}
	for i, o := range oracles {
		file := opened(t, kit.Build(t, o.Problem))
		rules, _ := engine.Rules(o.Problem.Rules...)
		rules = slices.DeleteFunc(rules, func(rule engine.Rule) bool { return !rule.HasValues })
		for range 25 + 300/(1+i/2*100) {
			in := inquiry{Oracle: o, rule: rules[r.IntN(len(rules))].Name, boards: boards}
			in.name, in.values = randomQuestion(r, o, boards, in.rule)
			var notes []hint.Note
			in.shown, notes = answer(t, file, in.name, in.values)
			for _, note := range notes {
				checkClaim(t, in, note.Text, printed)
			}
		}
	}
	for pattern := range claims {
		if printed[pattern] == 0 {
			t.Errorf("no note matched %s", pattern)
		}
	}
}

func checkClaim(t *testing.T, in inquiry, text string, printed map[string]int) {
	known := false
	for pattern, holds := range claims {
		match := regexp.MustCompile(pattern).FindStringSubmatch(text)
		if match == nil {
			continue
		}
		known = true
		printed[pattern]++
		if !holds(in, match) {
			t.Errorf("%+v, %s %v: this is false: %s", in.Problem, in.name, in.values, text)
		}
	}
	if !known {
		t.Errorf("this claim has no test: %s", text)
	}
}

var periodClaim = regexp.MustCompile(`under (\w+) have period (\d+) from a heap of (\d+) on`)

func TestAnAtlasStatesItsPeriodsAndTurnsTruly(t *testing.T) {
	r, periods := rand.New(rand.NewPCG(45, 46)), 0
	for range kit.Rounds(60) {
		o, rule := kit.RandomOracle(t, r), []string{"restrictive", "nonempty"}[r.IntN(2)]
		spec := schema.DefaultAtlas(o.Problem.Game.String())
		spec.Rules, spec.Budget.MaxHeap = []string{rule}, 120
		file, largest := opened(t, kit.Atlas(t, spec)), 150
		if o.Problem.Game.Splits() {
			largest = 14 // Brute force has to visit every board with up to this many counters.
		}
		for _, name := range []string{rule, "plain"} {
			_, notes := answer(t, file, "sequence", ask.Values{"rule": name})
			if match := periodClaim.FindStringSubmatch(notes[0].Text); match != nil {
				periods++
				period, start := number(match[2]), number(match[3])
				for heap := max(start-1, 0); heap+period <= largest; heap++ {
					repeats := o.Mex(strconv.Itoa(heap), name) == o.Mex(strconv.Itoa(heap+period), name)
					if repeats != (heap >= start) || match[1] != name {
						t.Fatalf("%s: at a heap of %d, this is false: %s", spec.Command(), heap, notes[0].Text)
					}
				}
			}
			checkTurns(t, file, o, o.Positions[r.IntN(len(o.Positions))], name)
			checkTurns(t, file, o, o.Positions[min(2, len(o.Positions)-1)], name)
		}
	}
	if periods == 0 {
		t.Error("no period was claimed")
	}
}

// checkTurns compares the value and the turns in a position's View with the oracle's. The file may refuse a position
// that it does not cover.
func checkTurns(t *testing.T, file *ask.File, o *kit.Oracle, position, name string) {
	rule, _ := engine.ParseRule(name)
	v, err := file.View(t.Context(), ask.Subject{Game: o.Problem.Game.String(), Rule: rule}, position)
	kit.Must(t, err)
	if decides := file.Decides(t.Context(), v.Subject, v.At); decides != v.HasTurns {
		t.Fatalf("%s %s under %s: the coverage says %v, but the view lacks: %v",
			v.Game, position, name, decides, v.Lack)
	}
	if errors.Is(v.Lack, queries.ErrUnanswerable) && kit.Counters(position) > 2 {
		return
	}
	kit.Must(t, v.Lack)
	own, _ := v.Under(rule)
	got, want := []string{kit.Row(own.Mex)}, []string{kit.Row(o.Mex(position, name))}
	for _, turn := range v.Turns {
		got = append(got, kit.Row(turn.Pass, turn.To, turn.Rule.Name, turn.Mex))
	}
	for _, to := range o.Options(position, name) {
		want = append(want, kit.Row(to.Kind == "pass", to.Position, to.Rule, o.Mex(to.Position, to.Rule)))
	}
	kit.Equal(t, o.Problem.Game.String()+" "+position, got, want)
}
