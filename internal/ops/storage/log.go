package storage

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
)

// outline is a record with nothing of its events but their types, which are no secret.
type outline struct {
	At       time.Time `json:"at"`
	Commands []struct {
		By     string `json:"by,omitempty"`
		Events []struct {
			Type string `json:"type"`
		} `json:"events"`
	} `json:"commands"`
}

type logLine struct {
	Seq    uint64 `json:"seq"`
	Record any    `json:"record"`
}

// LogNotes say what else the reader of a log should know.
type LogNotes struct {
	// Outlined says that only the events' types were printed.
	Outlined bool
	// Fault is why the log is parked, if it is.
	Fault error
}

// PrintLog writes a game's or a tournament's records, one JSON line each. Until it is over, only
// their outline is written, unless secrets is set.
func PrintLog(ctx context.Context, conn *bus.Conn, kinds decider.Kinds, id string, secrets bool, to io.Writer) (LogNotes, error) {
	// A tournament's ID may name a moderation log too.
	for _, name := range []string{decider.Game, decider.Tournament, decider.Moderation} {
		kind := kinds[name]
		log, err := conn.Log(ctx, decider.Key{Kind: name, ID: id})
		if err != nil {
			return LogNotes{}, err
		}
		if len(log) > 0 {
			fold, fault := kind.Replay(id, log)
			notes := LogNotes{Outlined: !secrets && (fault != nil || !fold.State.Finished()), Fault: fault}
			return notes, printRecords(log, notes.Outlined, to)
		}
	}
	return LogNotes{}, fmt.Errorf("there is no game or tournament %q", id)
}

func printRecords(log []decider.Stored, outlined bool, to io.Writer) error {
	encoder := json.NewEncoder(to)
	for _, stored := range log {
		line := logLine{stored.Seq, json.RawMessage(stored.Data)}
		var brief outline
		switch {
		case outlined && json.Unmarshal(stored.Data, &brief) == nil:
			line.Record = brief
		case outlined:
			line.Record = nil
		case !json.Valid(stored.Data):
			line.Record = string(stored.Data)
		}
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return nil
}
