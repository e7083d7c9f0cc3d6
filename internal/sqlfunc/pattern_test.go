package sqlfunc

import (
	"math/rand/v2"
	"testing"
)

// patternByDefinition tries each period and each preperiod in turn.
func patternByDefinition(values []int64) (pattern, bool) {
	for p := 1; 3*p <= len(values); p++ {
		for from := 0; 2*(len(values)-from) >= len(values) && len(values)-from >= 3*p; from++ {
			saltus, holds := values[from+p]-values[from], true
			for n := from; n+p < len(values); n++ {
				holds = holds && values[n+p] == values[n]+saltus
			}
			if holds {
				return pattern{int64(p), int64(from), saltus}, true
			}
		}
	}
	return pattern{}, false
}

func TestPatternsAgreeWithTheDefinition(t *testing.T) {
	r, withPattern := rand.New(rand.NewPCG(30, 3)), 0
	for range 5000 {
		values := make([]int64, 1+r.IntN(40))
		period, repeatsFrom, saltus := 1+r.IntN(9), r.IntN(20), r.Int64N(5)-2
		for n := range values {
			values[n] = r.Int64N(3)
			if n >= repeatsFrom+period {
				values[n] = values[n-period] + saltus
			}
		}
		got, found := (&watchedValues{values: values}).pattern()
		want, exists := patternByDefinition(values)
		if got != want || found != exists {
			t.Fatalf("%v has %+v, and not %+v", values, want, got)
		}
		if found {
			withPattern++
		}
	}
	if withPattern < 1000 || withPattern > 4000 {
		t.Errorf("%d of the sequences have a pattern, so one case is hardly tested", withPattern)
	}
}

// The sequences go from one pattern to another, often with a period that is a multiple of the one before, and the
// frames grow, move and shrink.
func TestAWatchedPatternAgreesWithTheDefinitionAfterEveryChange(t *testing.T) {
	r, checks, withPattern := rand.New(rand.NewPCG(37, 5)), 0, 0
	for range 40 {
		var watched watchedValues
		var all []int64
		period, saltus, frame, noise := 1, int64(0), 10+r.IntN(150), 20+r.IntN(200)
		check := func() {
			if len(watched.values) == 0 || r.IntN(8) == 0 {
				return
			}
			got, found := watched.pattern()
			want, exists := patternByDefinition(watched.values)
			if got != want || found != exists {
				t.Fatalf("%v has %+v, and not %+v", watched.values, want, got)
			}
			checks++
			if found {
				withPattern++
			}
		}
		for n := range 300 {
			if r.IntN(80) == 0 {
				period, saltus = []int{1 + r.IntN(40), min(2*period, 48), 1}[r.IntN(3)], r.Int64N(4)/3
			}
			value := r.Int64N(2)
			if n >= period && r.IntN(noise) > 0 {
				value = all[n-period] + saltus
			}
			all = append(all, value)
			watched.push(value)
			if len(watched.values) > frame {
				watched.dropFirst()
			}
			check()
		}
		for len(watched.values) > 0 {
			watched.dropFirst()
			check()
		}
	}
	if withPattern < checks/5 || withPattern > checks*4/5 {
		t.Errorf("%d of %d frames have a pattern, so one case is hardly tested", withPattern, checks)
	}
}

func TestASurveyKeepsOnlyTheLeastPeriodOfAConstantSequence(t *testing.T) {
	if runs := survey(make([]int64, 1600), 100); len(runs) != 1 || runs[0] != (run{1, 1600}) {
		t.Errorf("the runs are %v", runs)
	}
}
