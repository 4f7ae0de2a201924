package archive

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
)

// A file is one log in Zstandard. Each record is a line of its sequence, time in nanoseconds, length and trace,
// and then its bytes and a newline.
const (
	fileEnding = ".zst"
	sumBytes   = 8
	// maxLogBytes keeps a damaged file from taking all memory.
	maxLogBytes = 4 << 30
)

// The options are fixed, so neither can fail.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		made, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
		return made
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		made, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxLogBytes))
		return made
	})
)

// Folder holds the files of one partition.
func Folder(partition int) string { return fmt.Sprintf("%02d", partition) }

// Name is a log's file in the archive. It has the file's checksum, so one name never stands for two
// histories, as it would when a restored tournament plays a game again.
func Name(log bus.Archived) string {
	return fmt.Sprintf("%s/%s-%s-%s%s", Folder(log.Partition), log.Key.Kind, log.Key.ID, log.Sum, fileEnding)
}

// IsName is false for what a crash has left of a file, and for anything else that is no log.
func IsName(name string) bool { return strings.HasSuffix(name, fileEnding) }

// IsWhole says that a file has the checksum that is in its name.
func IsWhole(name string, file []byte) bool {
	return strings.HasSuffix(name, "-"+sumOf(file)+fileEnding)
}

func sumOf(file []byte) string {
	sum := sha256.Sum256(file)
	return hex.EncodeToString(sum[:sumBytes])
}

func encode(log []decider.Stored) []byte {
	var plain bytes.Buffer
	for _, stored := range log {
		_, _ = fmt.Fprintf(&plain, "%d %d %d %s\n%s\n", stored.Seq, stored.Time.UnixNano(), len(stored.Data), stored.Trace, stored.Data)
	}
	return encoder().EncodeAll(plain.Bytes(), nil)
}

func decode(key decider.Key, file []byte) (log []decider.Stored, _ error) {
	rest, err := decoder().DecodeAll(file, nil)
	if err != nil {
		return nil, err
	}
	for len(rest) > 0 {
		line, after, _ := bytes.Cut(rest, []byte("\n"))
		fields := append(strings.SplitN(string(line), " ", 4), "", "", "")
		seq, badSeq := strconv.ParseUint(fields[0], 10, 64)
		nanos, badTime := strconv.ParseInt(fields[1], 10, 64)
		length, badLength := strconv.Atoi(fields[2])
		if errors.Join(badSeq, badTime, badLength) != nil || length < 0 || length >= len(after) {
			return nil, fmt.Errorf("record %d is malformed", len(log)+1)
		}
		log = append(log, decider.Stored{Key: key, Seq: seq, Time: time.Unix(0, nanos).UTC(), Trace: fields[3], Data: after[:length:length]})
		rest = after[length+1:]
	}
	return log, nil
}
