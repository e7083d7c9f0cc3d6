package schema

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"nimpass/internal/hint"
)

const (
	magic      = "SQLite format 3\x00"
	headerSize = 100
)

// A header is the start of a SQLite file: https://sqlite.org/fileformat2.html.
type header []byte

func (h header) field(offset int) int64 { return int64(binary.BigEndian.Uint32(h[offset:])) }
func (h header) applicationID() int64   { return h.field(68) }
func (h header) isOurs() bool           { return h.applicationID() == ApplicationID }
func (h header) version() int64         { return h.field(60) }

// usesLog reports whether the file is in WAL mode, in which changes go to a write-ahead log first.
func (h header) usesLog() bool { return h[19] == 2 }

// readHeader returns the header of the file at path, which has the given size, if that is a complete SQLite file which
// this release may read. Otherwise the error says what the file is instead. SQLite cannot be left to do this check: it
// accepts an empty file as a database, and cannot say what is wrong with a truncated file.
func readHeader(path string, size int64) (header, error) {
	if size == 0 {
		return nil, fmt.Errorf("%s is empty (0 bytes)", path)
	}
	start, err := readStart(path)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(magic, string(start[:min(len(start), len(magic))])) {
		return nil, fmt.Errorf("%s is not a nimpass dataset: it %s", path, guessFileType(start))
	}
	if len(start) < headerSize {
		return nil, fmt.Errorf("%s is cut short: it has only %d bytes", path, len(start))
	}
	h := header(start)
	if h.isOurs() && h.version() > int64(len(formats)) {
		cause := fmt.Errorf("%s has format %d, which is newer than this nimpass reads (format %d)",
			path, h.version(), len(formats))
		return nil, hint.With(intactError{cause}, hint.Advice("a newer release of nimpass"))
	}
	pageSize := int64(binary.BigEndian.Uint16(h[16:]))
	if pageSize == 1 { // SQLite writes 1 for 65,536, which does not fit in the two bytes.
		pageSize = 1 << 16
	}
	// The header's page count (offset 28) is valid only when its two change counters (offsets 24 and 92) agree.
	if want := pageSize * h.field(28); h.field(24) == h.field(92) && size < want {
		return nil, fmt.Errorf("%s is cut short: it has %d of its %d bytes", path, size, want)
	}
	return h, nil
}

// isOurs reports whether the file at path starts with the header of a nimpass file.
func isOurs(path string) bool {
	start, err := readStart(path)
	return err == nil && len(start) >= headerSize && header(start).isOurs()
}

func readStart(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	start, err := io.ReadAll(io.LimitReader(file, 512))
	return start, errors.Join(err, file.Close())
}

var (
	markup  = regexp.MustCompile(`^\x{feff}?\s*<`)
	control = regexp.MustCompile(`[\x00-\x08\x0e-\x1a]`)
)

// guessFileType guesses from its first bytes what a file that is not a SQLite database is. The result completes a
// sentence that begins with "it".
func guessFileType(start []byte) string {
	switch {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")), bytes.HasPrefix(start, []byte("\x1f\x8b")):
		return "is a compressed archive, which must be unpacked first"
	case bytes.HasPrefix(start, []byte("version https://git-lfs")):
		return "is a Git LFS pointer to a file that was not fetched"
	case control.Match(start):
		return "is not a SQLite database"
	case markup.Match(start):
		return "is a web page (HTML or XML), perhaps an error page saved by a failed download"
	}
	return "is a text file, not a SQLite database"
}
