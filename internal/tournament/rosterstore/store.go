// Package rosterstore keeps the names, teams and refs of rosters, which a tournament's log must not hold.
package rosterstore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/tournament/standings"
)

// chunkRows of the longest labels fit one message.
const chunkRows = 250

// Store keeps an upload's labels in chunks, under "TOURNAMENT.BATCH.CHUNK.EDITION". A key is
// written once, so that shredding it leaves no copy: an erasure writes the next edition.
type Store struct{ bucket vault.Bucket }

// New needs no set-up.
func New(conn *bus.Conn) Store { return Store{vault.NewBucket(conn, "roster")} }

type chunk struct {
	key             string
	number, edition int
	labels          []standings.Label
}

func (c chunk) encode(id, batch string) (key string, data []byte) {
	data, _ = json.Marshal(c.labels)
	return fmt.Sprintf("%s.%s.%d.%d", id, batch, c.number, c.edition), data
}

// Stage has an upload's labels stored, with the stage's ID as their batch.
func (r Store) Stage(stage *vault.Stage, id string, labels []standings.Label) {
	for from := 0; from < len(labels); from += chunkRows {
		key, data := chunk{number: from / chunkRows, labels: labels[from:min(from+chunkRows, len(labels))]}.encode(id, stage.ID)
		stage.Add(r.bucket.Value(key, data, 0))
	}
}

// chunks gives those that match a pattern, oldest edition first.
func (r Store) chunks(ctx context.Context, pattern string) (found []chunk, err error) {
	err = r.bucket.Each(ctx, pattern, 0, func(key string, value []byte, _ uint64) error {
		c, parts := chunk{key: key}, strings.Split(key, ".")
		c.number, _ = strconv.Atoi(parts[2])
		c.edition, _ = strconv.Atoi(parts[3])
		if json.Unmarshal(value, &c.labels) != nil {
			return fmt.Errorf("the roster's chunk %s is damaged", key)
		}
		found = append(found, c)
		return nil
	})
	slices.SortFunc(found, func(a, b chunk) int { return a.edition - b.edition })
	return found, err
}

// Load gives the labels of an upload that had so many rows.
func (r Store) Load(ctx context.Context, id, batch string, rows int) ([]standings.Label, error) {
	found, err := r.chunks(ctx, id+"."+batch+".*.*")
	labels := make([]standings.Label, rows)
	for _, c := range found {
		copy(labels[min(rows, c.number*chunkRows):], c.labels)
	}
	return labels, err
}

// Blank erases a row's name and ref. It goes on until it sees that done, so it can be repeated or raced.
func (r Store) Blank(ctx context.Context, id, batch string, row int) error {
	for {
		editions, err := r.chunks(ctx, fmt.Sprintf("%s.%s.%d.*", id, batch, row/chunkRows))
		if err != nil || len(editions) == 0 {
			return err
		}
		newest := editions[len(editions)-1]
		switch label := &newest.labels[row%chunkRows]; {
		case label.Name != "" || label.Ref != "":
			label.Name, label.Ref = "", ""
			newest.edition++
			key, data := newest.encode(id, batch)
			err = r.bucket.Create(ctx, key, data, 0)
		case len(editions) > 1:
			err = r.bucket.Shred(ctx, editions[0].key)
		default:
			return nil
		}
		if err != nil && !errors.Is(err, bus.ErrConflict) {
			return err
		}
	}
}
