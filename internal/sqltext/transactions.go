package sqltext

// A TransactionStep is what a statement does to a transaction. The zero value is for any other statement.
type TransactionStep int

// The steps of a transaction.
const (
	Begin     TransactionStep = iota + 1
	Commit                    // COMMIT or END
	Rollback                  // of the whole transaction
	Savepoint                 // SAVEPOINT, RELEASE or ROLLBACK TO
)

// TransactionStep returns what the statement does to a transaction.
func (s Statement) TransactionStep() TransactionStep {
	switch {
	case s.is(0, "begin"):
		return Begin
	case s.is(0, "commit"), s.is(0, "end"):
		return Commit
	case s.is(0, "savepoint"), s.is(0, "release"), s.is(0, "rollback") && (s.is(1, "to") || s.is(2, "to")):
		return Savepoint
	case s.is(0, "rollback"):
		return Rollback
	}
	return 0
}
