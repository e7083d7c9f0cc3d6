package engine

import (
	"fmt"

	"nimpass/internal/limit"
)

// ErrTooLarge is wrapped by the error for bounds, or a board, that are valid but exceed a limit of the solvers.
var ErrTooLarge = limit.ErrTooLarge

// tooLargef returns the error for a board that is too large, with the formatted reason.
func tooLargef(format string, args ...any) error {
	return boardTooLarge(&limit.Error{Reason: fmt.Sprintf(format, args...)})
}

func boardTooLarge(cause error) error { return fmt.Errorf("the board is too large: %w", cause) }
