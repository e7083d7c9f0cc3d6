package queries

import (
	"regexp"
	"slices"
	"testing"

	"nimpass/schema"
)

func everyQuery() (all []Query) {
	for _, kind := range schema.Kinds() {
		all = append(all, For(kind)...)
	}
	return all
}

func TestHeadersDeclareTheParametersInUse(t *testing.T) {
	for _, q := range everyQuery() {
		var declared []string
		for _, p := range q.Params {
			declared = append(declared, ":"+p.Name)
		}
		// Comments count too, since some tools take any :word for a parameter.
		used := regexp.MustCompile(`:\w+`).FindAllString(q.SQL, -1)
		slices.Sort(declared)
		if slices.Sort(used); !slices.Equal(slices.Compact(used), declared) {
			t.Errorf("%s declares %v and uses %v", q.Name, declared, used)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, q := range everyQuery() {
		f.Add(q.SQL)
	}
	f.Add("-- A.\n--\n-- B.\n--\n-- option x (colour): C\n\nSELECT 1")
	f.Add("SELECT 1")
	f.Fuzz(func(t *testing.T, text string) {
		q, err := parse("name", text)
		if err == nil && (q.SQL != text || slices.ContainsFunc(q.Params, func(p Param) bool { return storedForms[p.Kind] == nil })) {
			t.Errorf("%q gives %+v", text, q)
		}
	})
}

func TestAHeaderIsReadIntoFields(t *testing.T) {
	q, err := parse("name", "-- A.\n--\n-- B.\n--\n-- needs: values\n-- needs: heaps\n-- gives: turns\n\nSELECT 1")
	if want := (Header{Gives: GivesTurns, NeedsValues: true, NeedsHeaps: true}); err != nil || q.Header != want {
		t.Errorf("the header is %+v, with the error %v", q.Header, err)
	}
	if _, err := parse("name", "-- A.\n--\n-- B.\n--\n-- gives: colours\n\nSELECT 1"); err == nil {
		t.Error("an unknown subject was accepted")
	}
}
