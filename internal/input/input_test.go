package input

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
)

var positions = map[string]string{
	"2+1": "1+2", "1 + 2": "1+2", "1,2": "1+2", "1 2": "1+2", "1;2": "1+2", "(2, 1, 0)": "1+2", "[1,2]": "1+2", "{1, 2}": "1+2",
	"01+002": "1+2", "001,002": "1+2", "1\u00a0+\u00a02": "1+2", "\ufeff1\u202f2\r\n": "1+2", "(3,)": "3", "0": "0", "[ ]": "0", "0,0": "0",
	"10+9": "9+10", "100 200": "100+200", "1, 200": "1+200", "[1,200]": "1+200", "100,200,255": "100+200+255",
}

var badPositions = map[string]string{
	"1,000": "ambiguous", "1,200": "ambiguous", "1 000": "ambiguous", "1\u00a0200": "ambiguous", "1.000": "ambiguous",
	"[1,000]": "ambiguous", "1,000,000": "ambiguous", "3+1,200": "ambiguous", "(1,200, 5)": "ambiguous",
	"": "no position", "1+": "lacks a heap", "1,,2": "lacks a heap", "1+-2": "negative", "1.5": "whole number", "(1,2]": "whole number",
	"1e3": "whole number", "0x10": "whole number", "2²": "whole number", "99999999999999999999": "too large",
}

func TestPosition(t *testing.T) {
	for text, want := range positions {
		if got, err := Position(text); err != nil || got.String() != want {
			t.Errorf("%q: got %s, %v, want %s", text, got, err, want)
		}
	}
	for text, cause := range badPositions {
		if got, err := Position(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %s, %v, want an error with %q", text, got, err, cause)
		}
	}
}

func FuzzPosition(f *testing.F) {
	for _, seeds := range []map[string]string{positions, badPositions} {
		for text := range seeds {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := Position(text); err == nil {
			if again, err := Position(p.String()); err != nil || !slices.Equal(p, again) || !slices.IsSorted(p) || slices.Contains(p, 0) {
				t.Errorf("%q is %v, which reads back as %v, %v", text, p, again, err)
			}
		}
	})
}

// -1 stands for an error.
var values = map[string]int{"4": 4, "*4": 4, "∗4": 4, " * 04 ": 4, "010": 10, "*": 1, "0": 0, "": -1, "-4": -1, "**4": -1, "4*": -1, "1,000": -1}

func TestValue(t *testing.T) {
	for text, want := range values {
		if got, err := Value(text); (err != nil) != (want < 0) || err == nil && got != want {
			t.Errorf("%q: got %d, %v, want %d", text, got, err, want)
		}
	}
}

func FuzzValue(f *testing.F) {
	for text := range values {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if n, err := Value(text); err == nil && n != 1 && (n < 0 || !strings.Contains(text, strconv.Itoa(n))) {
			t.Errorf("%q is read as %d", text, n)
		}
	})
}

func wide(text string, high int) (data []byte) {
	for _, unit := range utf16.Encode([]rune(text)) {
		data = append(data, byte(unit>>(8*high)), byte(unit>>(8-8*high)))
	}
	return data
}

const clean = "SELECT 'é\n𝔸';\n"

func savedForms() [][]byte {
	dos := strings.ReplaceAll(clean, "\n", "\r\n")
	return [][]byte{
		[]byte(clean), []byte("\ufeff" + dos), []byte(strings.ReplaceAll(clean, "\n", "\r")),
		wide("\ufeff"+dos, 0), wide("\ufeff"+dos, 1),
	}
}

func TestText(t *testing.T) {
	for _, data := range savedForms() {
		if got, err := Text(data); err != nil || got != clean {
			t.Errorf("%q: got %q, %v", data, got, err)
		}
	}
	// SQLite would end the text at a zero byte, and run half of it.
	for data, line := range map[string]string{
		"SELECT\n'\xe9'": "line 2", "\ufeffSELECT\n'\xe9'": "line 2", "SELECT 1\n\x00 WHERE 0": "line 2",
		"\xff\xfeS\x00E": "line 1", "\xff\xfe\x00\x00S\x00\x00\x00": "line 1", "S\x00E\x00": "line 1",
	} {
		if got, err := Text([]byte(data)); err == nil || !strings.Contains(err.Error(), line+" is not text") {
			t.Errorf("%q: got %q, %v", data, got, err)
		}
	}
	if got, err := Text([]byte("'\ufffd'")); err != nil || got != "'\ufffd'" {
		t.Errorf("a replacement character that was really typed gives %q, %v", got, err)
	}
}

func FuzzText(f *testing.F) {
	for _, data := range savedForms() {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if text, err := Text(data); err == nil && (!utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00")) {
			t.Errorf("%q is read as %q", data, text)
		}
	})
}

func TestStates(t *testing.T) {
	for _, text := range []string{"4,0,130", "(4, 0, 130)", "4 0 130", "{4,0,130}", "[4; 0; 130,]", "\u00a04 ,0, 130\u200b", "4+0+130"} {
		if state, err := State(text, []string{"x", "y", "z"}); err != nil || !slices.Equal(state, []int{4, 0, 130}) {
			t.Errorf("%q is %v: %v", text, state, err)
		}
	}
	for text, cause := range map[string]string{
		"100,200,3": "a number for each of (x, y)", "": "a number for each", "()": "a number for each", "1,000": "ambiguous",
		"1,-2": "negative", "1,,2": "lacks a coordinate", "1,1000000000000001": "too large",
	} {
		if _, err := State(text, []string{"x", "y"}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", text, err, cause)
		}
	}
}

func TestStoredForms(t *testing.T) {
	for i, c := range []struct{ got, want []int }{
		{StoredNumbers("", ","), nil},
		{StoredNumbers("3,x,,0", ","), []int{3, -1, -1, 0}},
		{StoredBoard("0"), nil},
		{StoredBoard("7+0+2"), []int{7, 2}},
		{StoredState("(4, 0, 13)"), []int{4, 0, 13}},
		{StoredState("4,0,13"), []int{4, 0, 13}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("case %d: got %v, want %v", i, c.got, c.want)
		}
	}
}
