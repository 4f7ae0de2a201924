// Package filestore checks the files of a NATS server before that server opens them. NATS cuts a
// block file off at its first bad checksum and takes a missing one for deleted, both in silence.
package filestore

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
)

// streamsAtOnce is for a server that has yet to start. One that runs has moves to take meanwhile.
const streamsAtOnce = 4

// blockBuffers spare the collector a store's worth of garbage.
var blockBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// Damage is what is wrong with one stream.
type Damage struct {
	Stream string
	Causes []string

	dir string
	// badBlocks hold bytes that are no record.
	badBlocks []int
	badConfig bool
	// The stream is known to have reached lastSeq and lastBlock.
	lastSeq   uint64
	lastBlock int
}

func (d Damage) String() string {
	return "stream " + d.Stream + ": " + strings.Join(d.Causes, ", and ")
}

// Disposable says that the stream holds nothing that cannot be made again.
func (d Damage) Disposable() bool { return !bus.IsLasting(d.Stream) }

// Inspect reads every record of a data folder, and holds the streams to their marks. It changes nothing.
func Inspect(data string) ([]Damage, error) { return inspect(data, false) }

// InspectForStart is an Inspect that passes over the full files of results, if nothing has touched them since a clean
// stop. They are all that grows with history, and NATS does not read them as it starts.
func InspectForStart(data string) ([]Damage, error) { return inspect(data, true) }

func inspect(data string, forStart bool) ([]Damage, error) {
	names := slices.Concat(namesIn(embeddedStream(data, "").dir), slices.DeleteFunc(namesIn(filepath.Join(data, marksFolder)),
		func(name string) bool { return !bus.IsLasting(name) }))
	slices.Sort(names)
	var inspections []*inspection
	for _, name := range slices.Compact(names) {
		in := &inspection{stream: embeddedStream(data, name), marks: readMarks(data, name)}
		in.trustsMarks = forStart && bus.IsResults(name) && !in.marks.Running && in.indexedSeq() >= in.marks.seq
		if bus.IsLasting(name) {
			in.marks.seq = max(in.marks.seq, in.indexedSeq())
		}
		inspections = append(inspections, in)
	}
	return inspectAll(inspections, !forStart)
}

// namesIn leaves out hidden entries, such as a stream that NATS is deleting.
func namesIn(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}

func inspectAll(inspections []*inspection, mayBeRunning bool) (found []Damage, err error) {
	var group errgroup.Group
	group.SetLimit(streamsAtOnce)
	if mayBeRunning {
		group.SetLimit(1)
	}
	for _, in := range inspections {
		group.Go(in.run)
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, in := range inspections {
		if len(in.damage.Causes) > 0 {
			found = append(found, in.damage)
		}
	}
	return found, nil
}

// inspection is the reading of one stream.
type inspection struct {
	stream
	marks  marks
	damage Damage
	// trustsMarks says that a full file which is as they list it need not be read.
	trustsMarks bool

	blocks   map[int]blockSummary
	lastSeq  uint64
	lastTime time.Time
	// prunedAt is the time of the newest tombstone, and removals says whether anything was ever removed.
	prunedAt time.Time
	removals bool
	// firstGap describes the first sequences that have no record.
	firstGap string
	samples  sampleSearch
}

type blockSummary struct {
	soundBytes int64
	hasGaps    bool
}

func (in *inspection) fault(format string, args ...any) {
	in.damage.Causes = append(in.damage.Causes, fmt.Sprintf(format, args...))
}

func (in *inspection) run() error {
	sizes, err := in.blockSizes()
	if err != nil {
		return err
	}
	in.blocks, in.samples = map[int]blockSummary{}, newSampleSearch(in.name, in.marks.Samples)
	last := newest(sizes)
	content, _ := blockBuffers.Get().(*bytes.Buffer)
	defer blockBuffers.Put(content)
	for _, number := range slices.Sorted(maps.Keys(sizes)) {
		// The last record must be read, and the newest file may have none.
		if in.trustsMarks && number != last && sizes[last] > 0 && in.isAsMarked(number) {
			// The gap that this leaves is none. The marks tell of a missing file.
			in.blocks[number], in.removals = blockSummary{soundBytes: sizes[number]}, true
			continue
		}
		err := readInto(content, in.path(blockFile(number)))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return fmt.Errorf("stream %s: %w", in.name, err)
		}
		in.readBlock(number, newBlock(in.name, number, content.Bytes()), number == last)
	}
	if len(in.damage.Causes) == 0 {
		in.findMissing()
	}
	// A stream whose creation was cut short has neither records nor configuration.
	in.damage.badConfig = max(in.lastSeq, in.marks.seq) > 0 && !in.hasSoundConfig()
	if in.damage.badConfig {
		in.fault("%s or %s is damaged or missing", configFile, configSumFile)
	}
	in.damage.Stream, in.damage.dir = in.name, in.dir
	in.damage.lastSeq, in.damage.lastBlock = max(in.lastSeq, in.marks.seq), max(last, newest(in.marks.Blocks))
	return nil
}

func (in *inspection) isAsMarked(number int) bool {
	info, err := os.Stat(in.path(blockFile(number)))
	return err == nil && info.Size() == in.marks.Blocks[number] && info.ModTime().Before(in.marks.Settled)
}

func readInto(content *bytes.Buffer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	content.Reset()
	_, err = content.ReadFrom(file)
	return err
}

func (in *inspection) readBlock(number int, b block, isNewest bool) {
	var summary blockSummary
	badAt, followed := b.read(func(r record) {
		summary.soundBytes += int64(len(r.raw))
		in.samples.visit(r)
		in.removals = in.removals || r.deletion || r.erased
		if !r.deletion && r.seq > in.lastSeq+1 {
			summary.hasGaps = true
			if in.firstGap == "" {
				in.firstGap = fmt.Sprintf("records %d to %d are missing", in.lastSeq+1, r.seq-1)
			}
		}
		if bytes.HasPrefix(r.data, []byte(decider.TombstonePrefix)) {
			in.prunedAt, in.removals = r.time, true
		}
		if r.seq > in.lastSeq {
			in.lastSeq, in.lastTime = r.seq, r.time
		}
	})
	in.blocks[number] = summary
	// If a torn write had been acknowledged, the marks will tell.
	if badAt >= 0 && (!isNewest || followed || !b.endsTorn(badAt)) {
		in.damage.badBlocks = append(in.damage.badBlocks, number)
		in.fault("%s is damaged at byte %d", blockFile(number), badAt)
	}
}

func (in *inspection) findMissing() {
	if in.lastSeq < in.marks.seq {
		in.fault("records %d to %d were stored, and are missing", in.lastSeq+1, in.marks.seq)
	}
	if in.firstGap != "" && !in.removals && bus.KeepsEverything(in.name) {
		in.fault("%s", in.firstGap)
	}
	if in.lastTime.After(in.marks.Settled.Add(marksOutdatedAfter)) || in.prunedAt.After(in.marks.Settled) {
		// Another program has had the folder since, or a prune was removing files.
		return
	}
	for _, number := range slices.Sorted(maps.Keys(in.marks.Blocks)) {
		marked := in.marks.Blocks[number]
		found, exists := in.blocks[number]
		// NATS rewrites a file without its deleted records once they are half of it.
		compacted := found.hasGaps && found.soundBytes <= marked/2 && number < in.newestRead()
		switch {
		case in.marks.Running && number < in.newestRead() && in.samples.accountsFor(in.marks.Samples[number]):
			// NATS may have removed or rewritten it since the listing.
		case !exists && marked > 0:
			in.fault("%s is missing", blockFile(number))
		case found.soundBytes < marked && !compacted:
			in.fault("%s is cut from %d to %d bytes", blockFile(number), marked, found.soundBytes)
		}
	}
}

func (in *inspection) newestRead() int {
	return slices.Max(append(slices.Collect(maps.Keys(in.blocks)), 0))
}
