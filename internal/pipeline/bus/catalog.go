package bus

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"hellapagos/internal/pipeline/decider"
)

// The catalog lists the logs that have left their stream. It keeps their IDs from being used again, and tells
// a lost file from a log that never was, both without reaching the archive.
//
// NATS keeps every subject in memory, so a log is a line of about 50 bytes on one of a fixed number of pages.
// A page is one message of the store, which holds some 19,000 lines.
var catalogPages = map[string]uint32{decider.Game: 256, decider.Tournament: 16}

// noSum stands in a line for an empty sum.
const noSum = "-"

// IsArchivable says that logs of a kind move to the archive once they are finished.
func IsArchivable(kind string) bool { return catalogPages[kind] > 0 }

// Archived is a log's line in the catalog.
type Archived struct {
	Key       decider.Key
	Partition int
	// FirstSeq and LastSeq bound the records that have left the stream. Later ones may follow there.
	FirstSeq, LastSeq uint64
	// Sum is the checksum of its file, and part of that file's name. It is empty once the log is pruned.
	Sum string

	// replaced is the Sum of an earlier file, until that has been deleted.
	replaced string
}

// Exists is false for a log that the catalog does not have.
func (a Archived) Exists() bool { return a.LastSeq > 0 }

// IsPruned says that only the ID is left.
func (a Archived) IsPruned() bool { return a.Exists() && a.Sum == "" }

func (a Archived) line() []byte {
	return fmt.Appendf(nil, "\n%s %d %d %s %s", a.Key.ID, a.FirstSeq, a.LastSeq, cmp.Or(a.Sum, noSum), cmp.Or(a.replaced, noSum))
}

// catalogPage is lines, each of which begins with a newline.
type catalogPage struct {
	Message
	kind      string
	partition int
}

func catalogSubject(kind string, partition int, page string) string {
	return fmt.Sprintf("kv.archived.%s.%d.%s", kind, partition, page)
}

func (c *Conn) readPage(ctx context.Context, kind string, partition int, number uint32) (catalogPage, error) {
	subject := catalogSubject(kind, partition, fmt.Sprint(number))
	message, err := c.Store().Last(ctx, subject)
	if errors.Is(err, ErrNotFound) {
		message, err = Message{Subject: subject}, nil
	}
	return catalogPage{message, kind, partition}, err
}

// pageOf is part of the stored format.
func (c *Conn) pageOf(ctx context.Context, key decider.Key) (catalogPage, error) {
	return c.readPage(ctx, key.Kind, c.PartitionOf(key.ID), crc32.ChecksumIEEE([]byte(key.ID))%catalogPages[key.Kind])
}

// split gives a log's line, which is zero if it has none, and the page without it.
func (p catalogPage) split(id string) (found Archived, before, after []byte, err error) {
	start := bytes.Index(p.Data, []byte("\n"+id+" "))
	if start < 0 {
		return Archived{}, p.Data, nil, nil
	}
	line, _, _ := bytes.Cut(p.Data[start+1:], []byte("\n"))
	found, err = p.parse(string(line))
	return found, p.Data[:start], p.Data[start+1+len(line):], err
}

func (p catalogPage) parse(line string) (Archived, error) {
	if fields := strings.Fields(line); len(fields) == 5 {
		firstSeq, badFirst := strconv.ParseUint(fields[1], 10, 64)
		lastSeq, badLast := strconv.ParseUint(fields[2], 10, 64)
		if badFirst == nil && badLast == nil {
			key := decider.Key{Kind: p.kind, ID: fields[0]}
			return Archived{key, p.partition, firstSeq, lastSeq, strings.TrimPrefix(fields[3], noSum), strings.TrimPrefix(fields[4], noSum)}, nil
		}
	}
	return Archived{}, fmt.Errorf("the archive's catalog is damaged at %s", p.Subject)
}

// Archived looks a log up in the catalog.
func (c *Conn) Archived(ctx context.Context, key decider.Key) (Archived, error) {
	if !IsArchivable(key.Kind) {
		return Archived{}, nil
	}
	page, err := c.pageOf(ctx, key)
	if err != nil {
		return Archived{}, err
	}
	found, _, _, err := page.split(key.ID)
	return found, err
}

// Catalog lists a partition's archived and pruned logs of some kinds.
func (p Partition) Catalog(ctx context.Context, kinds ...string) (all []Archived, _ error) {
	for _, kind := range kinds {
		if _, err := p.conn.Store().Last(ctx, catalogSubject(kind, p.Number, "*")); errors.Is(err, ErrNotFound) {
			continue
		}
		// A scan of the stream could miss a page that is replaced meanwhile.
		for number := range catalogPages[kind] {
			page, err := p.conn.readPage(ctx, kind, p.Number, number)
			if err != nil {
				return nil, err
			}
			for _, line := range strings.Split(string(page.Data), "\n")[1:] {
				archived, err := page.parse(line)
				if err != nil {
					return nil, err
				}
				all = append(all, archived)
			}
		}
	}
	return all, nil
}

// editCatalog stores what edit makes of a log's line.
func (c *Conn) editCatalog(ctx context.Context, key decider.Key, edit func(Archived) Archived) error {
	for {
		page, err := c.pageOf(ctx, key)
		if err != nil {
			return err
		}
		old, before, after, err := page.split(key.ID)
		if err != nil {
			return err
		}
		edited := edit(old)
		if edited == old {
			return nil
		}
		data := slices.Concat(before, edited.line(), after)
		if len(data) > MaxMessageBytes {
			return fmt.Errorf("the archive's catalog is full at %s", page.Subject)
		}
		if _, err = c.Store().AppendAfter(ctx, page.Subject, data, page.Seq); !errors.Is(err, ErrConflict) {
			return err
		}
	}
}
