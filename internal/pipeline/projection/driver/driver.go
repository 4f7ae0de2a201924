// Package driver links SQLite. Only the programs that run a projector import it, so the others stay small.
package driver

import _ "modernc.org/sqlite" // It registers itself with database/sql.
