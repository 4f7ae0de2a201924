package filestore

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// The files of a stream's folder.
const (
	configFile    = "meta.inf"
	configSumFile = "meta.sum"
	blocksFolder  = "msgs"
	indexFile     = "msgs/index.db"
)

// stream is one stream's folder.
type stream struct{ name, dir string }

// embeddedStream is a stream of a data folder, whose NATS server has only the default account.
func embeddedStream(data, name string) stream {
	return stream{name, filepath.Join(data, "jetstream", "$G", "streams", name)}
}

func (s stream) path(file string) string { return filepath.Join(s.dir, file) }

func blockFile(number int) string { return filepath.Join(blocksFolder, strconv.Itoa(number)+".blk") }

// blockSizes lists the block files by number. A running server may remove one meanwhile.
func (s stream) blockSizes() (map[int]int64, error) {
	entries, err := os.ReadDir(s.path(blocksFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	sizes := map[int]int64{}
	for _, entry := range entries {
		digits, isBlock := strings.CutSuffix(entry.Name(), ".blk")
		number, err := strconv.Atoi(digits)
		if !isBlock || err != nil {
			continue
		}
		if info, err := entry.Info(); err == nil {
			sizes[number] = info.Size()
		}
	}
	return sizes, nil
}

// newest is the number of the block that is being written, or 0.
func newest(sizes map[int]int64) (last int) {
	for number := range sizes {
		last = max(last, number)
	}
	return last
}

func (s stream) checksum(content []byte) []byte {
	hash := keyedHash(s.name)
	_, _ = hash.Write(content)
	return hash.Sum(nil)
}

// hasSoundConfig is false of a stream that NATS would pass over, as if it had never been.
func (s stream) hasSoundConfig() bool {
	config, unread := os.ReadFile(s.path(configFile))
	sum, err := os.ReadFile(s.path(configSumFile))
	return unread == nil && err == nil && string(sum) == hex.EncodeToString(s.checksum(config))
}

// indexedSeq is the stream's last sequence when NATS last wrote its index, or 0.
func (s stream) indexedSeq() uint64 {
	index, err := os.ReadFile(s.path(indexFile))
	end := len(index) - checksumBytes
	if err != nil || end < 2 || !bytes.Equal(index[end:], s.checksum(index[:end])) {
		return 0
	}
	// After two bytes of version come the messages, the bytes, the first sequence, its time, and the last sequence.
	var value uint64
	numbers := bytes.NewReader(index[2:end])
	for range 5 {
		value, _ = binary.ReadUvarint(numbers)
	}
	return value
}

// DiskUse is what one stream's block files take.
type DiskUse struct {
	Bytes int64
	// NewestBytes of them are in the file being written, from which NATS gives no room back.
	NewestBytes int64
}

// MeasureStream adds up the block files of a data folder's stream.
func MeasureStream(data, name string) (DiskUse, error) {
	sizes, err := embeddedStream(data, name).blockSizes()
	use := DiskUse{NewestBytes: sizes[newest(sizes)]}
	for _, size := range sizes {
		use.Bytes += size
	}
	return use, err
}

// syncFolder makes the names in a folder outlast a power cut, on the systems that can.
func syncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
