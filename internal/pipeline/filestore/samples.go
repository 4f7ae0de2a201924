package filestore

import (
	"bytes"
	"hash/crc32"
	"os"
	"slices"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
)

// NATS removes or rewrites a file whose records are no longer needed, and tells nobody. After a crash the
// listing may still name that file. So it holds a few records of each, by which the files that are left
// show whether it was still needed.
const samplesPerBlock = 8

// sample stands for one record. Its JSON is short, as a listing is written each second.
type sample struct {
	Seq     uint64 `json:"n"`
	Subject uint32 `json:"s"`
	// Expires is in Unix seconds, or 0 for never.
	Expires int64 `json:"e,omitempty"`
}

func subjectHash(r record) uint32 { return crc32.ChecksumIEEE(r.subject) }

// sampleBlock picks records from all over a file that is no longer written to.
func (s stream) sampleBlock(number int) ([]sample, error) {
	content, err := os.ReadFile(s.path(blockFile(number)))
	if err != nil {
		return nil, err
	}
	var records []record
	deleted := map[uint64]bool{}
	newBlock(s.name, number, content).read(func(r record) {
		if r.deletion || r.erased {
			deleted[r.seq] = true
		} else {
			records = append(records, r)
		}
	})
	records = slices.DeleteFunc(records, func(r record) bool { return deleted[r.seq] })
	picked := make([]sample, min(samplesPerBlock, len(records)))
	for i := range picked {
		r := records[i*len(records)/len(picked)]
		picked[i] = sample{Seq: r.seq, Subject: subjectHash(r)}
		if lifetime := s.lifetimeOf(r); lifetime > 0 {
			picked[i].Expires = r.time.Add(lifetime).Unix()
		}
	}
	return picked, nil
}

// lifetimeOf is 0 for a record that does not expire.
func (s stream) lifetimeOf(r record) time.Duration {
	_, rest, hasTTL := bytes.Cut(r.headers, []byte("\r\nNats-TTL: "))
	if !hasTTL {
		return bus.MaxAge(s.name)
	}
	ttl, _, _ := bytes.Cut(rest, []byte("\r\n"))
	lifetime, _ := time.ParseDuration(string(ttl))
	return lifetime
}

// sampleSearch looks through a stream's records for what became of its samples.
type sampleSearch struct {
	replaces bool
	// seen says, for each sample's sequence, that the record or its deletion was found.
	seen map[uint64]bool
	// replacedUpTo is, for each sample's subject, the newest record that stands for all before it.
	replacedUpTo map[uint32]uint64
	// archivedThrough is the sequence up to which any record may have moved to the archive.
	archivedThrough uint64
}

func newSampleSearch(stream string, samples map[int][]sample) sampleSearch {
	search := sampleSearch{replaces: bus.KeepsOnlyNewest(stream), seen: map[uint64]bool{}, replacedUpTo: map[uint32]uint64{}}
	for _, ofBlock := range samples {
		for _, s := range ofBlock {
			search.seen[s.Seq], search.replacedUpTo[s.Subject] = false, 0
		}
	}
	return search
}

func (search *sampleSearch) visit(r record) {
	if _, sampled := search.seen[r.seq]; sampled {
		search.seen[r.seq] = true
	}
	if r.deletion || r.erased || !search.replaces && !bytes.HasPrefix(r.data, []byte(decider.TombstonePrefix)) {
		return
	}
	if !search.replaces {
		search.archivedThrough = max(search.archivedThrough, bus.ArchivedThrough(r.data))
	}
	if upTo, sampled := search.replacedUpTo[subjectHash(r)]; sampled {
		search.replacedUpTo[subjectHash(r)] = max(upTo, r.seq)
	}
}

// accountsFor says that a file's samples are still there, or were deleted, replaced, archived or have expired.
// One may be unexplained: NATS notes no deletion for the last record of a file.
func (search *sampleSearch) accountsFor(samples []sample) bool {
	unexplained := 0
	for _, s := range samples {
		expired := s.Expires > 0 && s.Expires <= time.Now().Unix()
		if !expired && !search.seen[s.Seq] && max(search.replacedUpTo[s.Subject], search.archivedThrough) < s.Seq {
			unexplained++
		}
	}
	return unexplained <= 1
}
