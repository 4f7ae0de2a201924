package results

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
)

// migratedSubject has a tombstone, which tells the check of a data folder that the stream's start was removed on purpose.
const migratedSubject = "result.migrated"

// oldKeyOf reads a subject of formats 1 and 2, which had one for each result.
func oldKeyOf(message bus.Message) (key decider.Key, isOld bool) {
	kind, id, _ := strings.Cut(strings.TrimPrefix(message.Subject, "result."), ".")
	return decider.Key{Kind: kind, ID: id}, kind == decider.Game || kind == decider.Tournament
}

var errMigrated = errors.New("the rest is migrated")

// Migrate stores the results of formats 1 and 2 again, in their order, and removes the old ones.
// It can be cut short, and may run in two processes at once.
func Migrate(ctx context.Context, conn *bus.Conn) error {
	index := NewIndex(conn)
	var lastOld uint64
	err := conn.Results().Scan(ctx, "", 0, func(message bus.Message) error {
		key, isOld := oldKeyOf(message)
		if !isOld {
			return errMigrated
		}
		var result Stored
		if json.Unmarshal(message.Data, &result) != nil {
			// It stays unreadable, and its bytes are kept.
			result.Result, _ = json.Marshal(message.Data)
		}
		lastOld = message.Seq
		return index.Store(ctx, key, result)
	})
	if err != nil && !errors.Is(err, errMigrated) {
		return err
	}
	if lastOld == 0 {
		return nil
	}
	if _, err := conn.Results().Append(ctx, migratedSubject, conn.Tombstone()); err != nil {
		return err
	}
	return conn.Results().Purge(ctx, "", lastOld+1)
}
