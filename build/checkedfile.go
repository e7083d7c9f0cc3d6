package build

import (
	"context"

	"nimpass/engine"
	"nimpass/schema"
)

// A checkedFile is a file that is being verified. Its methods are the parts of [Verify] that differ between the kinds
// of file.
type checkedFile struct {
	*schema.File
	VerifyOptions
	bytes  float64        // the size of the file
	loaded *[]engine.Game // the games that have been loaded for the check, to be closed after it
	// asRelease1 is set if the file's scripts are to be read as the releases 1.x read them.
	asRelease1 bool
}

// expectedContents returns what the file should hold, according to the file's own description. If no correct file
// could have that description, the error is a [fileFaults].
func (f checkedFile) expectedContents(ctx context.Context) (contents, error) {
	switch about := f.About.(type) {
	case schema.Atlas:
		return provedAtlas(ctx, f, about)
	case schema.Sheets:
		return provedSheets(ctx, f, about)
	}
	return expectedDataset(ctx, f, f.About.(schema.Meta))
}

// memoryForContents returns the most bytes that expectedContents takes to read the file's rows.
func (f checkedFile) memoryForContents() float64 {
	switch f.About.(type) {
	case schema.Atlas:
		// A chart takes 8 bytes for each number, and as much again while it is being read. So a row of three numbers
		// takes 48 bytes in memory, and 20 or more on disk.
		return 3 * f.bytes
	case schema.Sheets:
		// A sheet takes a byte for each value, except that the sheet being read takes about as much as its rows do on
		// disk.
		return f.bytes
	}
	return 0 // A dataset is solved again, and its layout checks the memory for that.
}
