package draft

import "os"

// A Scratch is a file in the temporary folder that is never published.
type Scratch struct{ *os.File }

// NewScratch makes an empty scratch file. It removes the file's name at once, so that the file cannot be left behind,
// even by a kill. Windows does not allow that, so Discard removes the name again.
func NewScratch(prefix string) (*Scratch, error) {
	file, err := os.CreateTemp("", prefix)
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name())
	return &Scratch{file}, nil
}

// Discard closes and removes the file. Its contents are not needed any more, so no error matters.
func (s *Scratch) Discard() { _, _ = s.Close(), os.Remove(s.Name()) }
