package input

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// Text decodes a saved file: UTF-8 or UTF-16, with or without a byte-order
// mark, and with any line ending. Other encodings cannot be told apart, so they
// are refused.
func Text(data []byte) (string, error) {
	if order, ok := utf16Order(data); ok {
		decoded, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data)
		if err != nil || len(data)%2 != 0 {
			return "", errors.New("the text is UTF-16, but cut short")
		}
		data = decoded
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	text = strings.TrimRight(strings.TrimLeft(text, "\ufeff"), "\x1a") // DOS ends a file with Ctrl-Z
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return "", fmt.Errorf("line %d is not UTF-8 or UTF-16 text\ntry: save the file as UTF-8", i+1)
		}
	}
	return text, nil
}

// utf16Order looks for a byte-order mark, or else for the zero half of a first
// letter in ASCII.
func utf16Order(data []byte) (unicode.Endianness, bool) {
	switch {
	case len(data) < 2:
		return unicode.LittleEndian, false
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), data[0] == 0:
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, bytes.HasPrefix(data, []byte{0xff, 0xfe}) || data[1] == 0
}
