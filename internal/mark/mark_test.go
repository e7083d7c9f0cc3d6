package mark_test

import (
	"bytes"
	"image"
	"image/png"
	"slices"
	"testing"

	"nimpass/internal/mark"
)

func smallPNG(t *testing.T) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestOnlyAnUneditedFileHasTheMark(t *testing.T) {
	for format, file := range map[string][]byte{
		"png": smallPNG(t), "pdf": []byte("%PDF-1.3\ntrailer\n<<>>\nstartxref\n9\n%%EOF\n"),
		"svg": []byte("<svg></svg>\n"), "html": []byte("<!doctype html>\n"),
	} {
		marked := mark.Add(file, format)
		if !mark.Has(marked, format) || mark.Has(file, format) {
			t.Errorf("%s: the marked file is not told from the unmarked one", format)
		}
		for i := range marked {
			edited := slices.Clone(marked)
			edited[i]++
			if mark.Has(edited, format) || mark.Has(marked[:i], format) {
				t.Errorf("%s: the mark survives an edit or a cut at byte %d", format, i)
			}
		}
	}
}

func TestAMarkedPNGIsValid(t *testing.T) {
	// Decode checks the length and the checksum of each chunk.
	if _, err := png.Decode(bytes.NewReader(mark.Add(smallPNG(t), "png"))); err != nil {
		t.Error(err)
	}
}
