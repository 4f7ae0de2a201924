package filestore

import (
	"encoding/json"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
)

// marksFolder has a file for each lasting stream, which says how far it has come. Without one, a
// missing record or file cannot be told from one that never was. A file holds two frames, each
// rewritten in place: the last acknowledged sequence, and from listingOffset a listing as JSON.
const (
	marksFolder   = "marks"
	frameOverhead = 8
	listingOffset = frameOverhead + 8

	// pruneLag bounds the time from a tombstone to the removal of the records that it stands for.
	pruneLag = 5 * time.Second
	// marksOutdatedAfter is more than a server that keeps marks falls behind with its listings.
	marksOutdatedAfter = 20 * time.Second
	relistAfter        = 8 * time.Second
)

type listing struct {
	// Blocks are the sizes of the block files, by number.
	Blocks map[int]int64 `json:"blocks"`
	// Settled is the time up to which Blocks shows everything that was done to the stream.
	Settled time.Time `json:"settled"`
	// Running says that the server went on after this listing.
	Running bool `json:"running,omitempty"`
	// Samples are of each file but the newest.
	Samples map[int][]sample `json:"samples,omitempty"`
}

type marks struct {
	seq uint64
	listing
}

// frame puts a length and a checksum before the content.
func frame(content []byte) []byte {
	framed := littleEndian.AppendUint32(make([]byte, 0, frameOverhead+len(content)), uint32(len(content))) //nolint:gosec // some kilobytes
	return append(littleEndian.AppendUint32(framed, crc32.ChecksumIEEE(content)), content...)
}

// unframe gives nil unless the frame is sound.
func unframe(framed []byte) []byte {
	if len(framed) < frameOverhead {
		return nil
	}
	length, content := int(littleEndian.Uint32(framed)), framed[frameOverhead:]
	if length > len(content) || crc32.ChecksumIEEE(content[:length]) != littleEndian.Uint32(framed[4:]) {
		return nil
	}
	return content[:length]
}

// readMarks passes over what is damaged: the marks are evidence, and hold no data.
func readMarks(data, name string) (m marks) {
	stored, _ := os.ReadFile(filepath.Join(data, marksFolder, name))
	if seq := unframe(stored); len(seq) == 8 {
		m.seq = littleEndian.Uint64(seq)
	}
	if len(stored) > listingOffset {
		_ = json.Unmarshal(unframe(stored[listingOffset:]), &m.listing)
	}
	return m
}

// ForgetMarks is for a data folder whose streams have been replaced.
func ForgetMarks(data string) error { return os.RemoveAll(filepath.Join(data, marksFolder)) }

// Marker keeps the marks of a data folder while its server runs.
type Marker struct {
	data       string
	syncAlways bool
	streams    sync.Map
}

// NewMarker starts from the marks that the folder has.
func NewMarker(data string, syncAlways bool) *Marker {
	return &Marker{data: data, syncAlways: syncAlways}
}

// markFile is one stream's marks.
type markFile struct {
	stream
	mu   sync.Mutex
	file *os.File
	seq  uint64
	// sealed are the listed files but the newest, and nextBlock is the path of the one after that.
	sealed    map[int]int64
	nextBlock string
	samples   map[int][]sample
	// listedAt and listedSeq are as of the last listing.
	listedAt  time.Time
	listedSeq uint64
}

// lock gives a stream's marks, locked also if there is an error.
func (m *Marker) lock(name string) (*markFile, error) {
	entry, known := m.streams.Load(name)
	if !known {
		entry, _ = m.streams.LoadOrStore(name, &markFile{stream: embeddedStream(m.data, name)})
	}
	f, _ := entry.(*markFile)
	f.mu.Lock()
	if f.file != nil {
		return f, nil
	}
	dir := filepath.Join(m.data, marksFolder)
	if os.Mkdir(dir, 0o700) == nil {
		syncFolder(m.data)
	}
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_RDWR|os.O_CREATE, 0o600)
	if err == nil {
		earlier := readMarks(m.data, name)
		f.file, f.seq, f.sealed, f.samples = file, earlier.seq, sealedOf(earlier.Blocks), earlier.Samples
	}
	return f, err
}

// Stored notes a write before anyone is told of it. With syncAlways it also syncs the folder of a
// block file that the write began, which NATS leaves out.
func (m *Marker) Stored(name string, seq uint64) {
	if !bus.IsLasting(name) {
		return
	}
	// A mark that cannot be written only lags behind. List reports the cause.
	f, err := m.lock(name)
	defer f.mu.Unlock()
	if err != nil {
		return
	}
	if f.nextBlock == "" || m.syncAlways && exists(f.nextBlock) {
		_ = m.list(f, true)
	}
	if seq > f.seq {
		f.seq = seq
		_, _ = f.file.WriteAt(frame(littleEndian.AppendUint64(nil, seq)), 0)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Close closes the files.
func (m *Marker) Close() {
	for _, entry := range m.streams.Range {
		f, _ := entry.(*markFile)
		_ = f.file.Close()
	}
}

// List notes the block files that each stream has now, and whether their server is still running.
func (m *Marker) List(running bool) error {
	return m.listEach(running, func(*markFile) bool { return true })
}

// ListChanged is a running server's List. It passes over the streams whose last listing still holds.
func (m *Marker) ListChanged() error { return m.listEach(true, (*markFile).mayHaveChanged) }

func (f *markFile) mayHaveChanged() bool {
	folder, err := os.Stat(f.path(blocksFolder))
	// A file system's clock is coarse, so a change shortly before the listing may have come after it.
	return err != nil || f.seq != f.listedSeq || time.Since(f.listedAt) > relistAfter || f.listedAt.Sub(folder.ModTime()) < 2*time.Second
}

func (m *Marker) listEach(running bool, due func(*markFile) bool) (failure error) {
	for _, name := range namesIn(embeddedStream(m.data, "").dir) {
		if !bus.IsLasting(name) {
			continue
		}
		f, err := m.lock(name)
		if err == nil && due(f) {
			err = m.list(f, running)
		}
		f.mu.Unlock()
		if err != nil {
			failure = err
		}
	}
	return failure
}

func sealedOf(sizes map[int]int64) map[int]int64 {
	sealed := maps.Clone(sizes)
	delete(sealed, newest(sizes))
	return sealed
}

// resample reads only the files that are new or have changed.
func (f *markFile) resample(sealed map[int]int64) {
	samples := map[int][]sample{}
	for number, size := range sealed {
		if known, sampled := f.samples[number]; sampled && size == f.sealed[number] {
			samples[number] = known
		} else if fresh, err := f.sampleBlock(number); err == nil {
			samples[number] = fresh
		}
	}
	f.samples = samples
}

func (m *Marker) list(f *markFile, running bool) error {
	settled := time.Now()
	f.listedAt, f.listedSeq = settled, f.seq
	if running {
		settled = settled.Add(-pruneLag)
	}
	sizes, err := f.blockSizes()
	if err != nil {
		return err
	}
	sealed, last := sealedOf(sizes), newest(sizes)
	f.resample(sealed)
	changed := !maps.Equal(sealed, f.sealed)
	if next := f.path(blockFile(last + 1)); next != f.nextBlock {
		f.nextBlock = next
		// The stream's own folders may be new too.
		for dir := f.path(blocksFolder); m.syncAlways && dir != filepath.Clean(m.data); dir = filepath.Dir(dir) {
			syncFolder(dir)
		}
	}
	encoded, _ := json.Marshal(listing{sizes, settled, running, f.samples})
	if _, err := f.file.WriteAt(frame(encoded), listingOffset); err != nil || !changed {
		return err
	}
	// After a power cut, an old listing would ask for files that NATS has rightly removed.
	f.sealed = sealed
	return f.file.Sync()
}
