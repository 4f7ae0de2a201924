package moderation

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"

	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/projection"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

// Index finds lines and subjects across all moderation logs.
var Index = projector.Index{
	Schema: projection.Schema{Name: "moderation", Tables: `
		CREATE TABLE lines (subject TEXT, number INTEGER, part INTEGER, at INTEGER, line BLOB, PRIMARY KEY (subject, number));
		CREATE INDEX lines_by_time ON lines (part, at);
		CREATE TABLE subjects (id TEXT PRIMARY KEY, part INTEGER, moderator INTEGER);`},
	Tables: []string{"lines", "subjects"},
	Add:    addToIndex,
	Queries: func(rows projector.Rows) rpc.Service {
		return rpc.Service{linesQuery.By(index{rows}.lines), moderatorsQuery.By(index{rows}.moderators)}
	},
}

var (
	linesQuery      = rpc.Read[uint64, []indexedLine]{Name: "moderation-lines"}
	moderatorsQuery = rpc.Read[struct{}, []string]{Name: "moderators"}
)

type indexedLine struct {
	sanction.Acted
	Subject string `json:"subject"`
	Number  int    `json:"number"`
}

// Moderators lists the players who are.
func Moderators(ctx context.Context, conn *bus.Conn) ([]string, error) {
	found, err := moderatorsQuery.AskOwners(ctx, conn, struct{}{})
	return slices.Sorted(slices.Values(slices.Concat(found...))), err
}

// newestLines gives more than a page, if there is more, of the lines before a time in microseconds, or 0.
func newestLines(ctx context.Context, conn *bus.Conn, before uint64) ([]indexedLine, error) {
	found, err := linesQuery.AskOwners(ctx, conn, before)
	return slices.SortedFunc(slices.Values(slices.Concat(found...)), func(a, b indexedLine) int { return b.At.Compare(a.At) }), err
}

func addToIndex(ctx context.Context, rows projector.Rows, records []projector.Record) (func(*projection.Tx) error, error) {
	changed := map[string]sanction.State{}
	for _, record := range records {
		if _, read := changed[record.Key.ID]; record.Key.Kind == decider.Moderation && !read {
			state, err := sanction.Read(ctx, rows.Bus, record.Key.ID)
			if protocol.CodeOf(err) == protocol.Parked {
				continue
			}
			if err != nil {
				return nil, err
			}
			changed[record.Key.ID] = state
		}
	}
	return func(tx *projection.Tx) (err error) {
		for subject, state := range changed {
			err = cmp.Or(err, tx.Exec(`REPLACE INTO subjects VALUES (?, ?, ?)`, subject, rows.Number, state.Moderator))
			for i, line := range state.Lines {
				if data, _ := json.Marshal(indexedLine{line, subject, i + 1}); !line.Unlogged {
					err = cmp.Or(err, tx.Exec(`REPLACE INTO lines VALUES (?, ?, ?, ?, ?)`, subject, i+1, rows.Number, line.At.UnixMicro(), data))
				}
			}
		}
		return err
	}, nil
}

type index struct{ projector.Rows }

func (x index) lines(ctx context.Context, before uint64) ([]indexedLine, error) {
	return projector.Select[indexedLine](ctx, x.Rows, `SELECT line FROM lines WHERE part = ?1 AND at < ?2 ORDER BY at DESC LIMIT ?3`,
		min(cmp.Or(before, math.MaxInt64), math.MaxInt64), linesPerPage+1)
}

func (x index) moderators(ctx context.Context, _ struct{}) ([]string, error) {
	return projector.Select[string](ctx, x.Rows, `SELECT json_quote(id) FROM subjects WHERE part = ?1 AND moderator`)
}
