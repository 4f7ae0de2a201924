// Package projection keeps what is derived from the logs in SQLite files. Each is a projector's own cache:
// it may be deleted whenever the projector is stopped, and is then made again.
//
// A write stores its rows and its checkpoint in one transaction, so after any crash the two agree.
// A program that opens a cache must import projection/driver.
package projection

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"
)

const (
	readersAtOnce = 4
	// A power cut may lose the last transactions, whole, which the checkpoint then asks for again.
	pragmas = "_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)" +
		"&_pragma=secure_delete(ON)&_pragma=temp_store(MEMORY)&_pragma=journal_size_limit(8000000)"
	// The writer's pages, in KiB, hold most of a large batch.
	writerPragmas   = "&_pragma=cache_size(-32000)&_txlock=immediate"
	readerPragmas   = "&_pragma=query_only(ON)"
	checkpointTable = `CREATE TABLE checkpoints (name TEXT PRIMARY KEY, seq INTEGER NOT NULL, mark TEXT NOT NULL);`
)

// Schema describes a cache. A file that was made with other Tables or another Version is thrown away.
type Schema struct {
	// Name is the file's, without its ending.
	Name string
	// Tables are the statements that create them.
	Tables string
	// Version is raised when the same tables get other rows, as after a change of arithmetic.
	Version int

	// epoch is the installation's, so that a file from before a rebuild or a restore is thrown away too.
	epoch string
}

func (s Schema) fingerprint() int {
	return int(crc32.ChecksumIEEE(fmt.Append(nil, checkpointTable, s.Tables, s.Version, s.epoch))>>1) | 1
}

// Cache is one file. It is safe for concurrent use, and a read never waits for a write.
type Cache struct {
	// Reader cannot write.
	Reader *sql.DB
	// Epoch is the bus's CacheEpoch that the file was made under.
	Epoch string

	path   string
	writer *sql.DB
	// writing keeps Scrub out of a transaction.
	writing sync.Mutex
}

// Open opens a schema's file in a folder. It makes an empty one in place of one that is missing or unreadable.
// A projector uses Folder.Run, which also heeds a rebuild.
func Open(ctx context.Context, folder string, schema Schema) (*Cache, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	path, err := filepath.Abs(filepath.Join(folder, schema.Name+".db"))
	if err != nil {
		return nil, err
	}
	c, err := open(ctx, path, schema)
	if errors.Is(err, errOtherSchema) || isDamage(err) {
		if err = removeFile(path); err == nil {
			c, err = open(ctx, path, schema)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("open the cache %s: %w", path, err)
	}
	return c, nil
}

var errOtherSchema = errors.New("the file has another schema")

func open(ctx context.Context, path string, schema Schema) (*Cache, error) {
	source := "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?" + pragmas
	writer, err := sql.Open("sqlite", source+writerPragmas)
	if err != nil {
		return nil, err
	}
	reader, _ := sql.Open("sqlite", source+readerPragmas) // Only a missing driver fails.
	writer.SetMaxOpenConns(1)
	reader.SetMaxOpenConns(readersAtOnce)
	reader.SetMaxIdleConns(readersAtOnce)
	c := &Cache{Reader: reader, Epoch: schema.epoch, path: path, writer: writer}
	if err := c.createTables(ctx, schema); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Cache) createTables(ctx context.Context, schema Schema) error {
	var found int
	if err := c.writer.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&found); err != nil || found == schema.fingerprint() {
		return err
	}
	if found != 0 {
		return errOtherSchema
	}
	return c.Write(ctx, func(tx *Tx) error {
		_, err := tx.tx.ExecContext(ctx, fmt.Sprintf("%s PRAGMA user_version = %d; %s", checkpointTable, schema.fingerprint(), schema.Tables))
		return err
	})
}

// isDamage knows SQLite's codes for a corrupt file, and for one that is no database.
func isDamage(err error) bool {
	const corrupt, notADatabase = 11, 26
	var coded interface{ Code() int }
	return errors.As(err, &coded) && (coded.Code()&0xff == corrupt || coded.Code()&0xff == notADatabase)
}

// removeFile takes the write-ahead log first, which must never meet another file of the same name.
func removeFile(path string) error {
	for _, ending := range []string{"-wal", "-shm", ""} {
		if err := os.Remove(path + ending); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Close waits for the queries that have begun.
func (c *Cache) Close() {
	_ = c.Reader.Close()
	_ = c.writer.Close()
}

// Wipe empties every table, and so sets every checkpoint back to the start.
func (c *Cache) Wipe(ctx context.Context) error {
	err := c.Write(ctx, func(tx *Tx) error {
		var statements string
		err := tx.Row(`SELECT group_concat('DELETE FROM "' || name || '"', ';') FROM sqlite_schema WHERE type = 'table'`).Scan(&statements)
		if err == nil {
			_, err = tx.tx.ExecContext(ctx, statements)
		}
		return err
	})
	if err != nil {
		return err
	}
	return c.Scrub(ctx)
}

// Scrub follows a write that removed words. Until then the pages that held them are still on disk,
// in the write-ahead log or in the file.
func (c *Cache) Scrub(ctx context.Context) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	var blocked, frames, copied int
	err := c.writer.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&blocked, &frames, &copied)
	if err == nil && blocked != 0 {
		return errors.New("a reader keeps the write-ahead log from being emptied")
	}
	return err
}
