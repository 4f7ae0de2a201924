package filestore

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"slices"
	"time"

	"github.com/minio/highwayhash"
)

// A record of a block file, as NATS lays it out:
//
//	length(4) sequence(8) time(8) subject's length(2) subject [headers' length(4) headers] data checksum(8)
const (
	prefixBytes   = 22
	checksumBytes = 8
	emptyBytes    = prefixBytes + checksumBytes

	hasHeadersBit = 1 << 31
	// erasedBit marks a record that was overwritten, and deletionBit one that deletes an earlier record.
	erasedBit   = 1 << 63
	deletionBit = 1 << 62
)

var littleEndian = binary.LittleEndian

type record struct {
	seq                    uint64
	time                   time.Time
	erased, deletion       bool
	subject, headers, data []byte
	// raw is the whole record.
	raw []byte
}

// block is the content of one block file.
type block struct {
	content []byte
	hash    hash.Hash64
}

// keyedHash is the checksum that NATS keeps for the file that goes by a name.
func keyedHash(name string) hash.Hash64 {
	key := sha256.Sum256([]byte(name))
	keyed, _ := highwayhash.New64(key[:])
	return keyed
}

func newBlock(stream string, number int, content []byte) block {
	return block{content, keyedHash(fmt.Sprintf("%s-%d", stream, number))}
}

func (b block) checksum(parts ...[]byte) []byte {
	b.hash.Reset()
	for _, part := range parts {
		_, _ = b.hash.Write(part)
	}
	return b.hash.Sum(nil)
}

// declaredLength is what the record at an offset says of itself, or 0 if too little is left.
func (b block) declaredLength(offset int) int {
	if len(b.content)-offset < emptyBytes {
		return 0
	}
	return int(littleEndian.Uint32(b.content[offset:]) &^ hasHeadersBit)
}

// recordAt gives the record of that length at an offset, if there is a sound one.
func (b block) recordAt(offset, length int) (record, bool) {
	if length < emptyBytes || length > len(b.content)-offset {
		return record{}, false
	}
	raw := b.content[offset : offset+length]
	body, subjectBytes := raw[prefixBytes:length-checksumBytes], int(littleEndian.Uint16(raw[20:]))
	if subjectBytes > len(body) {
		return record{}, false
	}
	subject, rest, headerBytes := body[:subjectBytes], body[subjectBytes:], 0
	if littleEndian.Uint32(raw)&hasHeadersBit != 0 {
		if len(rest) < 4 {
			return record{}, false
		}
		headerBytes, rest = int(littleEndian.Uint32(rest)), rest[4:]
		// The checksum leaves this length out.
		if headerBytes != bytes.Index(rest, []byte("\r\n\r\n"))+4 {
			return record{}, false
		}
	}
	if !bytes.Equal(b.checksum(raw[4:20], subject, rest), raw[length-checksumBytes:]) {
		return record{}, false
	}
	seq := littleEndian.Uint64(raw[4:])
	return record{
		seq: seq &^ (erasedBit | deletionBit), erased: seq&erasedBit != 0, deletion: seq&deletionBit != 0,
		time: time.Unix(0, int64(littleEndian.Uint64(raw[12:]))), raw: raw,
		subject: subject, headers: rest[:headerBytes], data: rest[headerBytes:],
	}, true
}

// read visits every sound record, also beyond bytes that are none. It gives the offset of the first
// such byte, or -1, and whether a sound record follows it.
func (b block) read(visit func(record)) (badAt int, followed bool) {
	badAt = -1
	for offset := 0; offset < len(b.content); {
		found, sound := b.recordAt(offset, b.declaredLength(offset))
		if sound {
			visit(found)
			followed = badAt >= 0
			offset += len(found.raw)
			continue
		}
		if badAt < 0 {
			badAt = offset
		}
		offset++
	}
	return badAt, followed
}

// endsTorn says whether the bytes from an offset on look like a write that was cut short: the
// start of a record, with nothing or zeros where its checksum would be.
func (b block) endsTorn(offset int) bool {
	rest, length := b.content[offset:], b.declaredLength(offset)
	if _, onlyLengthIsWrong := b.recordAt(offset, len(rest)); onlyLengthIsWrong {
		return false
	}
	if len(rest) < emptyBytes || length > len(rest) {
		return true
	}
	unwritten := rest[max(length-checksumBytes, 0):]
	return !slices.ContainsFunc(unwritten, func(value byte) bool { return value != 0 })
}

// deletionOf is the record by which NATS notes that a sequence was used and is gone.
func (b block) deletionOf(seq uint64) []byte {
	raw := littleEndian.AppendUint32(nil, emptyBytes)
	raw = littleEndian.AppendUint64(raw, seq|deletionBit)
	raw = littleEndian.AppendUint64(raw, uint64(time.Now().UnixNano()))
	raw = littleEndian.AppendUint16(raw, 0)
	return append(raw, b.checksum(raw[4:20])...)
}
