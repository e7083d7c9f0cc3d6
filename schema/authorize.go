package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"modernc.org/sqlite"
)

var (
	// These pragmas touch no file, whatever their argument.
	harmlessPragmas = strings.Fields(`cache_size collation_list compile_options database_list foreign_key_check
		foreign_key_list function_list index_info index_list index_xinfo integrity_check module_list pragma_list
		quick_check shrink_memory table_info table_list table_xinfo`)
	// These pragmas may be read, but not set.
	readablePragmas = strings.Fields(`application_id auto_vacuum data_version encoding foreign_keys freelist_count
		journal_mode page_count page_size query_only schema_version synchronous temp_store trusted_schema
		user_version`)
)

// An action is one thing that a statement is about to do, as SQLite reports it while it compiles the statement. The
// meaning of first and second depends on the code: see https://sqlite.org/c3ref/c_alter_table.html.
type action struct {
	code                    sqlite.AuthorizerActionCode
	first, second, database string
}

// authorize is the SQLite authorizer of the file's connections. It returns why an action is refused, or nil. It permits
// reading, writing to the temp database and, within [File.Write], changing the additions. VACUUM INTO attaches its
// target file, so it is refused as an ATTACH.
func (f *File) authorize(c *connection, a action) error {
	switch a.code {
	case sqlite.AuthSelect, sqlite.AuthRead, sqlite.AuthFunction, sqlite.AuthRecursive,
		sqlite.AuthSavepoint, sqlite.AuthDetach:
		return nil
	case sqlite.AuthTransaction:
		if f.isWriting {
			return errors.New("not allowed: the statements are in a transaction already")
		}
		return nil
	case sqlite.AuthAttach:
		return readOnlyUnless(a.first != "" && a.first == c.attaching)
	case sqlite.AuthPragma:
		name := strings.ToLower(a.first)
		rereadsSchema := name == "writable_schema" && a.second == "RESET"
		return readOnlyUnless(rereadsSchema || slices.Contains(harmlessPragmas, name) ||
			a.second == "" && slices.Contains(readablePragmas, name))
	case sqlite.AuthAlterTable: // SQLite gives the database first here.
		a = action{a.code, a.second, "", a.first}
	}
	switch {
	case a.database == "temp":
		return nil
	case a.database != "main":
		return ErrReadOnly
	case a.first == "sqlite_master":
		// This comes with every CREATE and DROP, and the action that follows it is judged. SQLite itself keeps a
		// statement from writing to that table directly.
		return nil
	}
	if err := f.checkChange(a); err != nil || f.isWriting {
		return err
	}
	return ErrNeedsWrite
}

func readOnlyUnless(allowed bool) error {
	if allowed {
		return nil
	}
	return ErrReadOnly
}

// checkChange returns an error unless an action on the file changes only its additions. The first argument of each such
// action names what it changes.
func (f *File) checkChange(a action) error {
	switch a.code {
	case sqlite.AuthCreateTrigger, sqlite.AuthDropTrigger, sqlite.AuthAnalyze, sqlite.AuthReindex:
		return nil
	case sqlite.AuthCreateTable, sqlite.AuthCreateView, sqlite.AuthCreateIndex, sqlite.AuthAlterTable,
		sqlite.AuthDropTable, sqlite.AuthDropView, sqlite.AuthDropIndex, sqlite.AuthDropVTable,
		sqlite.AuthInsert, sqlite.AuthUpdate, sqlite.AuthDelete:
		if f.IsOwn(a.first) {
			return ownError{a.first}
		}
		return nil
	case sqlite.AuthCreateVTable:
		return errors.New("not allowed: a virtual table cannot be saved, because not every SQLite could read it")
	}
	return ErrReadOnly
}

// An ownError refuses a change to one of nimpass's tables, views or indexes. It matches [ErrReadOnly].
type ownError struct{ name string }

func (e ownError) Error() string {
	return fmt.Sprintf("not allowed: %s belongs to nimpass, and is read-only", e.name)
}

func (ownError) Is(target error) bool { return target == ErrReadOnly }
