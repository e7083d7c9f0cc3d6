package script_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nimpass/internal/script"
	kit "nimpass/internal/testkit"
)

const family = `"""Größe: P = 3 stands here too."""
P, (Q, R) = 3, (-6, 0x10) # P = 3
Ä = 1; SIZE = 2 * P
TWICE = 1
TWICE += 1
LOOPED = 1
for LOOPED in []:
    pass
RATIO, WORD = 1.5, "3"
def leaves(heap):
    P = 5
    return []
`

func familyAt(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "My Game.star")
	kit.Must(t, os.WriteFile(path, []byte(family), 0o600))
	return path
}

func TestSettingAConstantChangesOnlyItsNumber(t *testing.T) {
	path := familyAt(t)
	for _, c := range []struct{ settings, name, before, after string }{
		{"P=40", "script:my-game_p40", "= 3, (", "= 40, ("},
		{" R = 7 ; p=+04,", "script:my-game_p4_r7", "3, (-6, 0x10)", "4, (-6, 7)"},
		{"Q=2", "script:my-game_q2", "-6", "2"},
		{"Ä=−1", "script:my-game_ä-1", "Ä = 1", "Ä = -1"},
		{"", "script:my-game", "", ""},
	} {
		source, err := script.ReadSource(path + ":" + c.settings)
		kit.Must(t, err)
		name, err := script.NameWith(path+":"+c.settings, family)
		kit.Must(t, err)
		again, _ := script.Name(name)
		kit.Equal(t, c.settings, []string{name, again, source}, []string{c.name, c.name, strings.Replace(family, c.before, c.after, 1)})
	}
}

func TestAWrongSettingIsRefusedWithItsCause(t *testing.T) {
	path := familyAt(t)
	for settings, cause := range map[string]string{
		"N=1": "has no constant N. Its constants are: P, Q, R and Ä", "SIZE=1": "SIZE is not a constant", "TWICE=1": "not set just once",
		"LOOPED=1": "not set just once", "RATIO=1": "plain whole number", "WORD=1": "plain whole number", "leaves=1": "is not a constant",
		"P=1.5": "must be a plain whole number", "P=": "must be a plain whole number", "P=2*3": "must be a plain whole number",
		"P=1,000": "values or thousands", "4": "write NAME=NUMBER", "P=1,p=2": "set twice", "P=1..2": "is a family",
		"P=1,2":                  "P=1,2 is a family",
		"P=99999999999999999999": "too large",
	} {
		_, err := script.ReadSource(path + ":" + settings)
		kit.Fails(t, err, cause)
	}
}

func TestRangesGiveEveryCombination(t *testing.T) {
	games, err := script.Expand("a.star:Q=-1..0, N = 7, P=1 .. 2")
	kit.Must(t, err)
	kit.Equal(t, "the games", games, strings.Fields("a.star:Q=-1,N=7,P=1 a.star:Q=-1,N=7,P=2 a.star:Q=0,N=7,P=1 a.star:Q=0,N=7,P=2"))
	for typed, cause := range map[string]string{
		"a.star:N=5..3": "is empty", "a.star:N=1..40,P=1..40": "1,600 games",
		"a.star:N=-9223372036854775808..9223372036854775807": "the limit for one family",
		"a.star:N=1..9..0": "at least 1", "a.star:N=9..1..-2": "at least 1", "a.star:N=3..4..15": "FIRST..LAST..STEP",
		"a.star:N=1..2..3..4": "plain whole number", "a.star:N=3..": "plain whole number", "a.star:N=3,4.5": `not "4.5"`,
		"a.star:N=3,,4": "does not set a constant", "a.star:3,N=4": "does not set a constant",
		"a.star:N=1..5,3": "the value 3 twice", "a.star:N=1,000": "thousands", "a.star:N=1,500": "thousands",
		"a.star:N=250,000": "thousands", "a.star:N=1..1,000": "thousands", "a.star:N=1..1,500": "thousands",
		"a.star:N=1,000..2,000": "thousands",
	} {
		_, err := script.Expand(typed)
		kit.Fails(t, err, cause)
	}
}

func TestAConstantTakesAStepOrAList(t *testing.T) {
	for settings, want := range map[string]string{
		"P=3..15..4": "P=3 P=7 P=11 P=15", "P=3..14..4": "P=3 P=7 P=11", "P=11, 3 ,-7": "P=11 P=3 P=-7",
		"P=3,7,Q=2": "P=3,Q=2 P=7,Q=2", "P=1..2,9": "P=1 P=2 P=9", "P=100,200": "P=100 P=200", "P=1,+500": "P=1 P=500",
		"P=50,100,150": "P=50 P=100 P=150", "P=0..1000000..500000": "P=0 P=500000 P=1000000",
		"P=-9223372036854775808..9223372036854775807..9223372036854775807": "P=-9223372036854775808 P=-1 " +
			"P=9223372036854775806",
	} {
		games, err := script.Expand("a.star:" + settings)
		kit.Must(t, err)
		kit.Equal(t, settings, games, strings.Fields(strings.ReplaceAll(want, "P=", "a.star:P=")))
	}
}

// A name is cut after 60 characters, so a longer name could be mistaken for the name of another game.
func TestALongNameKeepsItsSettings(t *testing.T) {
	name, err := script.Name(strings.Repeat("a", 70) + ".star:N=12")
	kit.Must(t, err)
	kit.Equal(t, "the name", []string{name}, []string{"script:" + strings.Repeat("a", 56) + "_n12"})
}

// Python 3 refuses exactly the scripts that have an expected line in this table, with a TabError at that line.
