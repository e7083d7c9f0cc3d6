package input

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"nimpass/internal/hint"
)

// SQLLimit is the largest SQL script that nimpass reads, in bytes.
const SQLLimit = 4 << 20

// ErrSQLLimit is returned for a script that is longer than [SQLLimit].
var ErrSQLLimit = fmt.Errorf("the SQL is longer than the limit of %d MiB", SQLLimit>>20)

// SQL reads a SQL script and decodes it as [Text] does. It stops reading, and returns [ErrSQLLimit], if the script is
// too long.
func SQL(r io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, SQLLimit+1))
	if err != nil {
		return "", fmt.Errorf("cannot read the SQL: %w", err)
	}
	if len(data) > SQLLimit {
		return "", ErrSQLLimit
	}
	return Text(data)
}

// Text decodes a saved text file, and converts every kind of line ending to \n. The file must be UTF-8, or UTF-16 with
// a byte-order mark.
func Text(data []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return "", err
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	// SQLite would end the text at a zero byte. The decoder writes U+FFFD for whatever it cannot read.
	unreadable := "\x00"
	if !utf8.Valid(data) {
		unreadable += "\ufffd"
	}
	if at := strings.IndexAny(text, unreadable); at >= 0 {
		const cause = "line %d is not text in UTF-8, or in UTF-16 with a byte-order mark"
		return "", hint.With(fmt.Errorf(cause, 1+strings.Count(text[:at], "\n")), hint.Advice("save the file as UTF-8"))
	}
	return text, nil
}
