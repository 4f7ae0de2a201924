package archive

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"strconv"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"hellapagos/internal/pipeline/decider"
)

// A file is the magic, the length of its numbers, those, and its text in Zstandard. The text has a line for each
// record: its trace, a tab, and its JSON.
//
// Times, sequences and command IDs are most of what does not compress, and take a third less as numbers than as text.
// So they are cut out of the JSON, where a mark that JSON cannot hold stands for them. Each time or sequence
// is a varint of its distance from the one before.
const (
	magic = "hellapagos-log/1\n"

	headMark = 1
	idMark   = 2

	idPrefix = `"id":"`
	idBytes  = 16
	// maxTextBytes keeps a damaged file from taking all memory.
	maxTextBytes = 4 << 30
)

// The options are fixed, so neither can fail.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		made, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
		return made
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		made, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxTextBytes))
		return made
	})
)

// position is the numbers of one record. Times are in nanoseconds.
type position struct {
	seq, storedAt       int64
	at, busSeq, busTime int64
}

func (p position) appendHead(text []byte, prior int) []byte {
	text = strconv.AppendInt(append(text, `,"prior":`...), int64(prior), 10)
	text = time.Unix(0, p.at).UTC().AppendFormat(append(text, `,"at":"`...), time.RFC3339Nano)
	text = strconv.AppendInt(append(text, `","bus_seq":`...), p.busSeq, 10)
	text = time.Unix(0, p.busTime).UTC().AppendFormat(append(text, `,"bus_time":"`...), time.RFC3339Nano)
	return append(text, '"')
}

type encoder struct {
	numbers, text []byte
	last          position
}

func encode(log []decider.Stored) []byte {
	var e encoder
	for prior, stored := range log {
		seq, storedAt := int64(stored.Seq), stored.Time.UnixNano() //nolint:gosec // a sequence is far below the limit
		e.numbers = binary.AppendVarint(binary.AppendVarint(e.numbers, seq-e.last.seq), storedAt-e.last.storedAt)
		e.last.seq, e.last.storedAt = seq, storedAt
		e.text = append(append(e.text, stored.Trace...), '\t')
		e.addRest(e.addHead(stored.Data, prior))
		e.text = append(e.text, '\n')
	}
	file := append(binary.AppendVarint([]byte(magic), int64(len(e.numbers))), e.numbers...)
	return compressor().EncodeAll(e.text, file)
}

// addHead gives the rest of the record. That is all of it, unless the numbers give its head back byte for byte.
func (e *encoder) addHead(record []byte, prior int) (rest []byte) {
	// A head is {"format":3,"prior":4,"at":"TIME","bus_seq":5,"bus_time":"TIME".
	format, _, _ := bytes.Cut(record, []byte(","))
	fields := bytes.SplitN(record, []byte(`":`), 7)
	if len(fields) < 7 {
		return record
	}
	valueOf := func(field int) string {
		value, _, _ := bytes.Cut(fields[field], []byte(","))
		return string(bytes.Trim(value, `"`))
	}
	at, _ := time.Parse(time.RFC3339Nano, valueOf(3))
	busSeq, _ := strconv.ParseInt(valueOf(4), 10, 64)
	busTime, _ := time.Parse(time.RFC3339Nano, valueOf(5))
	p := position{e.last.seq, e.last.storedAt, at.UnixNano(), busSeq, busTime.UnixNano()}
	rest, isExact := bytes.CutPrefix(record[len(format):], p.appendHead(nil, prior))
	if !isExact {
		return record
	}
	for _, distance := range []int64{p.storedAt - p.at, p.busSeq - e.last.busSeq, p.at - p.busTime} {
		e.numbers = binary.AppendVarint(e.numbers, distance)
	}
	e.text, e.last = append(append(e.text, format...), headMark), p
	return rest
}

// addRest cuts out the IDs that are in hex, as those of the pages are.
func (e *encoder) addRest(rest []byte) {
	for {
		before, after, found := bytes.Cut(rest, []byte(idPrefix))
		if e.text = append(e.text, before...); !found {
			return
		}
		e.text, rest = append(e.text, idPrefix...), after
		spelled := string(after[:min(len(after), 2*idBytes)])
		if id, _ := hex.DecodeString(spelled); len(id) == idBytes && hex.EncodeToString(id) == spelled {
			e.numbers, e.text, rest = append(e.numbers, id...), append(e.text, idMark), after[len(spelled):]
		}
	}
}

var errMalformed = errors.New("it is no log that this release can read")

// numberReader gives zeros once it has run short.
type numberReader struct {
	rest  []byte
	short bool
}

func (r *numberReader) next() int64 {
	number, size := binary.Varint(r.rest)
	r.rest, r.short = r.rest[max(size, 0):], r.short || size <= 0
	return number
}

func (r *numberReader) take(count int64) []byte {
	if count < 0 || count > int64(len(r.rest)) {
		r.short = true
		return nil
	}
	taken := r.rest[:count]
	r.rest = r.rest[count:]
	return taken
}

func decode(key decider.Key, file []byte) (log []decider.Stored, _ error) {
	body, isLog := bytes.CutPrefix(file, []byte(magic))
	parts := numberReader{rest: body}
	numbers := numberReader{rest: parts.take(parts.next())}
	text, err := decompressor().DecodeAll(parts.rest, nil)
	if !isLog || parts.short || err != nil {
		return nil, errMalformed
	}
	var p position
	for line := range bytes.Lines(text) {
		trace, marked, _ := bytes.Cut(bytes.TrimSuffix(line, []byte("\n")), []byte("\t"))
		p.seq += numbers.next()
		p.storedAt += numbers.next()
		record := make([]byte, 0, len(marked)+160)
		for _, char := range marked {
			switch char {
			case headMark:
				p.at = p.storedAt - numbers.next()
				p.busSeq += numbers.next()
				p.busTime = p.at - numbers.next()
				record = p.appendHead(record, len(log))
			case idMark:
				record = hex.AppendEncode(record, numbers.take(idBytes))
			default:
				record = append(record, char)
			}
		}
		log = append(log, decider.Stored{
			Key: key, Seq: uint64(p.seq), Time: time.Unix(0, p.storedAt).UTC(), Trace: string(trace), Data: record, //nolint:gosec // it was a sequence
		})
	}
	if numbers.short || len(numbers.rest) > 0 || len(log) == 0 {
		return nil, errMalformed
	}
	return log, nil
}
