package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/tournament/standings"
)

const (
	// chunkRows of the longest labels fit one message.
	chunkRows    = 250
	writesAtOnce = 16
)

// rosterStore keeps an upload's labels in chunks, under "TOURNAMENT.BATCH.CHUNK.EDITION". A key is
// written once, so that shredding it leaves no copy: an erasure writes the next edition.
type rosterStore struct{ bucket vault.Bucket }

type chunk struct {
	key             string
	number, edition int
	labels          []standings.Label
}

func (r rosterStore) write(ctx context.Context, id, batch string, c chunk) error {
	data, _ := json.Marshal(c.labels)
	return r.bucket.Create(ctx, fmt.Sprintf("%s.%s.%d.%d", id, batch, c.number, c.edition), data, 0)
}

func (r rosterStore) save(ctx context.Context, id, batch string, labels []standings.Label) error {
	writes, ctx := errgroup.WithContext(ctx)
	writes.SetLimit(writesAtOnce)
	for from := 0; from < len(labels); from += chunkRows {
		c := chunk{number: from / chunkRows, labels: labels[from:min(from+chunkRows, len(labels))]}
		writes.Go(func() error { return r.write(ctx, id, batch, c) })
	}
	return writes.Wait()
}

// chunks gives those that match a pattern, oldest edition first.
func (r rosterStore) chunks(ctx context.Context, pattern string) (found []chunk, err error) {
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

func (r rosterStore) load(ctx context.Context, id, batch string, rows int) ([]standings.Label, error) {
	found, err := r.chunks(ctx, id+"."+batch+".*.*")
	labels := make([]standings.Label, rows)
	for _, c := range found {
		copy(labels[min(rows, c.number*chunkRows):], c.labels)
	}
	return labels, err
}

// blank erases a row's name and ref. It goes on until it sees that done, so it can be repeated or raced.
func (r rosterStore) blank(ctx context.Context, id, batch string, row int) error {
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
			err = r.write(ctx, id, batch, newest)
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

// discard shreds the chunks of the batches that will never be imported.
func (r rosterStore) discard(ctx context.Context, id string, abandoned func(batch string) bool) error {
	return r.bucket.Each(ctx, id+".*.*.*", 0, func(key string, _ []byte, _ uint64) error {
		if abandoned(strings.Split(key, ".")[1]) {
			return r.bucket.Shred(ctx, key)
		}
		return nil
	})
}
