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
		got, found := findPattern(values)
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
