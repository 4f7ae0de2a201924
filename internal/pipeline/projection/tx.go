package projection

import (
	"context"
	"database/sql"
	"errors"
	"strings"
)

// Tx is a transaction. It compiles each statement once, which is most of a large batch's cost.
type Tx struct {
	ctx        context.Context
	tx         *sql.Tx
	statements map[string]*sql.Stmt
}

// Write stores all that change does, or nothing. Writes take turns.
func (c *Cache) Write(ctx context.Context, change func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	// The driver starts a goroutine for each statement whose context can end.
	ctx = context.WithoutCancel(ctx)
	tx, err := c.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(&Tx{ctx, tx, map[string]*sql.Stmt{}}); err != nil {
		return err
	}
	return tx.Commit()
}

func (t *Tx) prepare(query string) (statement *sql.Stmt, err error) {
	if statement = t.statements[query]; statement == nil {
		statement, err = t.tx.PrepareContext(t.ctx, query)
		t.statements[query] = statement
	}
	return statement, err
}

// Exec runs a statement that gives no rows.
func (t *Tx) Exec(query string, args ...any) error {
	statement, err := t.prepare(query)
	if err == nil {
		_, err = statement.ExecContext(t.ctx, args...)
	}
	return err
}

// Row runs a query for one row, and sees what the transaction has written.
func (t *Tx) Row(query string, args ...any) *sql.Row {
	statement, err := t.prepare(query)
	if err != nil {
		return t.tx.QueryRowContext(t.ctx, query, args...) // It fails in the same way, and its row carries the error.
	}
	return statement.QueryRowContext(t.ctx, args...)
}

// Rewrite copies a table into fresh pages, before a Scrub. SQLite overwrites a row that is deleted,
// but not the copies of it that moving rows between pages has left in their unused parts.
func (t *Tx) Rewrite(table string) error {
	_, err := t.tx.ExecContext(t.ctx, strings.ReplaceAll(
		`CREATE TEMP TABLE copied AS SELECT * FROM $; DELETE FROM $; INSERT INTO $ SELECT * FROM copied; DROP TABLE copied`, "$", table))
	return err
}

// Checkpoint is how far a cache has read one source.
type Checkpoint struct {
	Seq uint64
	// Mark is something of the message at Seq, by which to tell that the source is still the same history.
	Mark string
}

// SetCheckpoint belongs in the transaction that stores what was read.
func (t *Tx) SetCheckpoint(name string, reached Checkpoint) error {
	return t.Exec(`REPLACE INTO checkpoints VALUES (?, ?, ?)`, name, reached.Seq, reached.Mark)
}

// Checkpoint is zero for a source of which nothing was read.
func (c *Cache) Checkpoint(ctx context.Context, name string) (reached Checkpoint, _ error) {
	err := c.Reader.QueryRowContext(ctx, `SELECT seq, mark FROM checkpoints WHERE name = ?`, name).Scan(&reached.Seq, &reached.Mark)
	if errors.Is(err, sql.ErrNoRows) {
		return reached, nil
	}
	return reached, err
}

// Each runs a query, and calls scan for each of its rows.
func (c *Cache) Each(ctx context.Context, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := c.Reader.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	return scanAll(rows, scan)
}

func scanAll(rows *sql.Rows, scan func(*sql.Rows) error) error {
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Each is Cache.Each within the transaction.
func (t *Tx) Each(scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := t.tx.QueryContext(t.ctx, query, args...)
	if err != nil {
		return err
	}
	return scanAll(rows, scan)
}
