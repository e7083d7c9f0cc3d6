package ask

import (
	"context"
	"errors"

	"github.com/jmoiron/sqlx"

	"nimpass/internal/output"
)

// showInterruptibly runs a statement, and passes its rows to show with their function Interrupt set. If show interrupts
// the statement and then returns no error, it has all the rows that it wants, so the statement has not failed.
func showInterruptibly(ctx context.Context, run func(context.Context, func(*sqlx.Rows) error) error, show Show) error {
	statementCtx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	shown := false
	err := run(statementCtx, func(result *sqlx.Rows) error {
		rows, err := output.Scan(result)
		if err != nil {
			return err
		}
		rows.Interrupt = interrupt
		err = show(rows)
		shown = err == nil
		return err
	})
	if shown && ctx.Err() == nil && errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
