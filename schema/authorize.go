package schema

import (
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

// allows is the connection's SQLite authorizer. It permits reading, and writing to the temp database, and refuses every
// other action. VACUUM INTO attaches its target file, so it is refused as an ATTACH.
//
// The meaning of first and second depends on the action: see https://sqlite.org/c3ref/c_alter_table.html.
func (c *connection) allows(action sqlite.AuthorizerActionCode, first, second, database string) bool {
	switch action {
	case sqlite.AuthSelect, sqlite.AuthRead, sqlite.AuthFunction, sqlite.AuthRecursive,
		sqlite.AuthTransaction, sqlite.AuthSavepoint, sqlite.AuthDetach:
		return true
	case sqlite.AuthAttach:
		return first != "" && first == c.attaching
	case sqlite.AuthPragma:
		name := strings.ToLower(first)
		rereadsSchema := name == "writable_schema" && second == "RESET"
		return rereadsSchema || slices.Contains(harmlessPragmas, name) ||
			second == "" && slices.Contains(readablePragmas, name)
	case sqlite.AuthAlterTable:
		return first == "temp"
	default:
		return database == "temp"
	}
}
