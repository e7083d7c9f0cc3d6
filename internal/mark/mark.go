// Package mark marks a picture or a report as made by nimpass, so that nimpass can later replace it without asking. The
// mark holds a hash of the rest of the file. A file that someone has edited therefore no longer counts as marked.
package mark

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
)

// Add returns the file with a mark that no viewer shows. The format is png, pdf, svg, dot or html.
func Add(file []byte, format string) []byte {
	at := place(file, format)
	return slices.Concat(file[:at], markOf(file, format), file[at:])
}

// Has reports whether the file is exactly as [Add] returned it.
func Has(file []byte, format string) bool {
	end := place(file, format)
	start := end - len(markOf(nil, format))
	return start >= 0 && bytes.Equal(file[start:end], markOf(slices.Concat(file[:start], file[end:]), format))
}

// place returns the offset at which a mark goes. If the file has a mark, that is the offset at which the mark ends.
func place(file []byte, format string) int {
	switch format {
	case "png": // The last chunk must be IEND, which has a fixed length.
		const lastChunk = 12
		return max(0, len(file)-lastChunk)
	case "pdf": // A PDF refers to its parts by their offsets, and no such part comes after this keyword.
		return max(0, bytes.LastIndex(file, []byte("startxref")))
	}
	return len(file)
}

// markOf returns the mark of an unmarked file, as a comment in the file's format. Its length depends only on the format.
func markOf(file []byte, format string) []byte {
	text := fmt.Sprintf("Made by nimpass, %.8x", sha256.Sum256(file))
	switch format {
	case "png":
		return PNGChunk("tEXt", []byte("Software\x00"+text))
	case "pdf":
		return []byte("% " + text + "\n")
	case "dot":
		return []byte("// " + text + "\n")
	}
	return []byte("<!-- " + text + " -->\n")
}

// PNGChunk returns a chunk of a PNG file: the length of the data, the chunk's name, the data and a checksum.
func PNGChunk(name string, data []byte) []byte {
	chunk := slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(data))), []byte(name), data)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}
