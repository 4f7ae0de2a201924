// Package events holds what is stored: the record envelope, the format version and a game's event types.
package events

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	fastjson "github.com/go-json-experiment/json/v1"
)

// Event is one stored fact. It is a pointer to a struct, whose JSON has no "type" field of its own.
type Event interface {
	// EventType is the name that the event is stored under, for good.
	EventType() string
}

// Record is one append to the log: one or more accepted commands of one game or tournament.
type Record struct {
	Format int
	// Prior counts the records before this one in the same log, so that a missing one shows.
	Prior int
	// At is when the commands were decided.
	At time.Time
	// BusSeq and BusTime place the last command on its command stream.
	BusSeq  uint64
	BusTime time.Time
	Entries []Entry
}

// HoldsOnlyMoves is true of most of a game's records.
func (r Record) HoldsOnlyMoves() bool {
	for _, entry := range r.Entries {
		for _, event := range entry.Events {
			if _, isMove := event.(*Moved); !isMove {
				return false
			}
		}
	}
	return true
}

// Entry is an accepted command and what came of it.
type Entry struct {
	// ID and By are empty for the service's own commands.
	ID string
	By string
	// Stage names the values that were put in the vault for the command, and now belong to the log.
	Stage  string
	Events []Event
}

type storedRecord struct {
	Format  int           `json:"format"`
	Prior   int           `json:"prior"`
	At      time.Time     `json:"at"`
	BusSeq  uint64        `json:"bus_seq"`
	BusTime time.Time     `json:"bus_time"`
	Entries []storedEntry `json:"commands"`
}

type storedEntry struct {
	ID     string            `json:"id,omitempty"`
	By     string            `json:"by,omitempty"`
	Stage  string            `json:"stage,omitempty"`
	Events []json.RawMessage `json:"events"`
}

// DecodeRecord reads a stored record. Its errors never quote the record, which holds secrets.
func (c Catalog) DecodeRecord(data []byte) (Record, error) {
	var stored storedRecord
	err := fastjson.Unmarshal(data, &stored)
	switch {
	case stored.Format > Format:
		return Record{}, fmt.Errorf("%w: format %d, and this release reads up to %d", ErrNewerFormat, stored.Format, Format)
	case err != nil || stored.Format < 1:
		return Record{}, errors.New("not a record")
	}
	record := Record{stored.Format, stored.Prior, stored.At, stored.BusSeq, stored.BusTime, make([]Entry, len(stored.Entries))}
	for i, entry := range stored.Entries {
		record.Entries[i] = Entry{entry.ID, entry.By, entry.Stage, make([]Event, len(entry.Events))}
		for j, raw := range entry.Events {
			if record.Entries[i].Events[j], err = c.Decode(raw); err != nil {
				return Record{}, err
			}
		}
	}
	return record, nil
}
