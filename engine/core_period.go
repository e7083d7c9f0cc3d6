package engine

import "slices"

// A Period says that term n + Length of a sequence equals term n, for every n from Start on. For example, 5 1 2 1 2
// … has Start 1 and Length 2. The zero Period means that no period is known.
type Period struct{ Start, Length int }

// at returns the least index whose term the period makes equal to term n. For the zero Period that is n itself.
func (p Period) at(n int) int {
	if p.Length == 0 || n < p.Start {
		return n
	}
	return p.Start + (n-p.Start)%p.Length
}

// fits reports whether terms is long enough to include the first whole period, and p has no negative field.
func (p Period) fits(terms []int) bool {
	return min(p.Start, p.Length) >= 0 && p.Start <= len(terms) && p.Length <= len(terms)-p.Start
}

// joint returns a period that holds for two sequences at once: the later start, and the least common multiple of
// the lengths. It returns the zero Period if either sequence has no period.
func (p Period) joint(q Period) Period {
	if p.Length <= 0 || q.Length <= 0 {
		return Period{}
	}
	return Period{max(p.Start, q.Start), p.Length / gcd(p.Length, q.Length) * q.Length}
}

func gcd(a, b int) int {
	for b > 0 {
		a, b = b, a%b
	}
	return a
}

// leastPeriod takes terms that are known to have the period p, and returns their shortest period with its earliest
// start.
func leastPeriod[T int | int8](p Period, terms []T) Period {
	if p.Length == 0 {
		return p
	}
	cycle := terms[p.Start : p.Start+p.Length]
	for length := 1; length < len(cycle); length++ {
		if len(cycle)%length == 0 && slices.Equal(cycle[length:], cycle[:len(cycle)-length]) {
			p.Length = length
			break
		}
	}
	for p.Start > 0 && terms[p.Start-1] == terms[p.Start-1+p.Length] {
		p.Start--
	}
	return p
}
