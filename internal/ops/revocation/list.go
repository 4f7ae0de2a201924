// Package revocation lists, beside the backups, whatever takes a right away or gives it back, so that a restore revives nobody.
//
// Each entry is a file of its own, in its site's folder, and none is changed or removed. So two sites can share a
// place, and a restored site only adds to the list of its past.
package revocation

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/place"
)

const (
	// markerName tells a list with no entry from no list.
	markerName = "README.txt"
	markerText = "hellapagos restore applies these erasures, bans and sign-outs. Keep this folder with the backups.\n"
	// nameTime sorts as time does.
	nameTime = "20060102T150405.000000000Z"
	// overlap is read from before a backup too, for clocks that differ. An entry that the backup holds changes nothing.
	overlap     = time.Hour
	readsAtOnce = 16
)

// Entry is an event of a log. It holds IDs, and no words.
type Entry struct {
	Log   decider.Key     `json:"log"`
	At    time.Time       `json:"at"`
	Type  string          `json:"type"`
	Event json.RawMessage `json:"event"`
	// position orders the entries of one log that have the same time.
	position string
}

// List is one site's.
type List struct {
	Place place.Place
	Site  string
}

func (l List) path(name string) string { return path.Join("revocations", l.Site, name) }

// Begin makes sure that the list exists.
func (l List) Begin(ctx context.Context) error {
	return l.Place.Put(ctx, l.path(markerName), strings.NewReader(markerText), int64(len(markerText)))
}

// Add writes the same file each time that it is given the same entry.
func (l List) Add(ctx context.Context, entry Entry) error {
	data, _ := json.Marshal(entry)
	name := fmt.Sprintf("%s-%s-%s.json", entry.At.UTC().Format(nameTime), entry.Log.ID, entry.position)
	if err := l.Place.Put(ctx, l.path(name), bytes.NewReader(data), int64(len(data))); err != nil {
		return fmt.Errorf("list a revocation in %s: %w", l.Place, err)
	}
	return nil
}

// Since gives the entries that a backup of that time may lack, oldest first, and says whether there is a list.
func (l List) Since(ctx context.Context, backup time.Time) (entries []Entry, found bool, err error) {
	if l.Site == "" {
		return nil, false, nil
	}
	names, err := l.Place.List(ctx, l.path(""))
	if err != nil {
		return nil, false, fmt.Errorf("read the list of revocations in %s: %w", l.Place, err)
	}
	found = len(names) > 0
	first := backup.Add(-overlap).UTC().Format(nameTime)
	names = slices.DeleteFunc(names, func(name string) bool { return name < first || path.Ext(name) != ".json" })
	entries = make([]Entry, len(names))
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(readsAtOnce)
	for i, name := range names {
		reads.Go(func() error {
			if err := l.read(ctx, name, &entries[i]); err != nil {
				return fmt.Errorf("the revocation %s in %s cannot be read: %w", l.path(name), l.Place, err)
			}
			return nil
		})
	}
	return entries, found, reads.Wait()
}

func (l List) read(ctx context.Context, name string, entry *Entry) error {
	file, size, err := l.Place.Open(ctx, l.path(name))
	if err != nil {
		return err
	}
	defer file.Close()
	if err := json.NewDecoder(io.NewSectionReader(file, 0, size)).Decode(entry); err != nil {
		return err
	}
	_, err = entry.decode()
	return err
}
