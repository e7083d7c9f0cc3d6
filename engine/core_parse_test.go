package engine

import (
	"strings"
	"testing"
)

var spellings = map[string]string{
	"nim": "nim", " NIM ": "nim", "Half": "half",
	".77": "kayles", "0.77": "kayles", "octal:0.770": "kayles", "Kayles": "kayles", "0·77": "kayles",
	"Dawson's Kayles": "dawsons-kayles", "dawsons_chess": "dawsons-chess", "octal:.137": "dawsons-chess",
	"4.": "octal:4.0", "4.30": "octal:4.3", ".6": "octal:0.6",
	"subtract:14, 2, 12": "subtract:2,12,14", "Subtract: {3 1 03}": "subtract:1,3",
}

var refusals = map[string]string{
	"0.78": "digit 8", "octal:9.1": "digit 9", "subtract:": "empty", "subtract": "empty", "subtract:0,2": "zero",
	"subtract:-1": "whole number", "subtract:1.5": "whole number", "subtract:99999999999999999999": "whole number",
	"2.7": "for ever", "1.0": "for ever", "6.1": "for ever", "0.00": "no move", "octal:77": "a point", "chess": "unknown game", "": "unknown game",
}

func TestParseGame(t *testing.T) {
	for text, want := range spellings {
		if game, err := ParseGame(text); err != nil || game.String() != want {
			t.Errorf("%q: got %v, %v, want %s", text, game, err, want)
		}
	}
	for text, cause := range refusals {
		if _, err := ParseGame(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want an error with %q", text, err, cause)
		}
	}
}

func FuzzParseGame(f *testing.F) {
	for _, seeds := range []map[string]string{spellings, refusals} {
		for text := range seeds {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		game, err := ParseGame(text)
		if err != nil {
			return
		}
		if again, err := ParseGame(game.String()); err != nil || again.String() != game.String() {
			t.Fatalf("%q is stored as %s, which reads back as %v, %v", text, game, again, err)
		}
		for heap := 1; heap < 12; heap++ {
			game.leaves(heap, func(a, b int) {
				if min(a, b) < 0 || max(a, b) >= heap || a+b > heap || min(a, b) > 0 && !game.Splits() {
					t.Fatalf("%s leaves %d and %d of %d", game, a, b, heap)
				}
			})
		}
	})
}

func FuzzParseRule(f *testing.F) {
	for _, text := range []string{"plain", "Restrictive_8", "no-repeat-2", "permissive_9", "nonempty_1", "PER_PLAYER", ""} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if rule, err := ParseRule(text); err == nil {
			if rules, err := Rules(text); err != nil || rules[min(1, len(rules)-1)] != rule {
				t.Fatalf("%q is %v, but brings %v, %v", text, rule, rules, err)
			}
		}
	})
}

func TestRulesBringWhatTheyLeadTo(t *testing.T) {
	for asked, want := range map[string]string{
		"plain":                  "plain",
		"permissive,Restrictive": "plain permissive restrictive",
		"nonempty_3":             "plain nonempty_3 nonempty_2 nonempty",
		"no_repeat_2":            "plain no_repeat_2 no_repeat_2_passed permissive",
		"per_player":             "plain per_player per_player_mover per_player_opponent",
		"restrictive_9":          "",
	} {
		rules, _ := Rules(strings.Split(asked, ",")...)
		var names []string
		for _, rule := range rules {
			names = append(names, rule.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %q, want %q", asked, got, want)
		}
	}
}

func TestCheckRefuses(t *testing.T) {
	box := Bounds{Heaps: 3, MaxHeap: 7}
	partial := func(rules string) Problem {
		p := problem(t, "nim", rules, box)
		p.Partial = true
		return p
	}
	for _, c := range []struct {
		p     Problem
		cause string
	}{
		{Problem{}, "needs a game"},
		{problem(t, "nim", Plain, Bounds{Heaps: 3}), "need max-counters"},
		{problem(t, "nim", Plain, Bounds{Heaps: -1, MaxHeap: 2}), "negative"},
		{problem(t, "nim", Plain, Bounds{MaxCounters: 201}), "201 heaps"},
		{problem(t, "nim", Plain, Bounds{Heaps: 200, MaxHeap: 1 << 62}), "too large"},
		{problem(t, "kayles", Plain, box), "splits heaps"},
		{problem(t, "4.0", Plain, Bounds{Heaps: 3, MaxCounters: 9}), "splits heaps"},
		{partial("restrictive,plain"), "a single rule"},
		{partial("restrictive_2"), "with a single pass"},
		{partial("no_repeat"), "with a single pass"},
		{partial("per_player_mover"), "only wins and losses"},
	} {
		if err := c.p.Check(); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%+v: got %v, want an error with %q", c.p, err, c.cause)
		}
	}
}
