package ledger

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"

	"hellapagos/internal/pipeline/decider"
)

// A snapshot is a header, then a key and a fold for each live log, as a stream of JSON values.
type snapshotHeader struct {
	Shape  string        `json:"shape"`
	Seq    uint64        `json:"seq"`
	Live   int           `json:"live"`
	Parked []decider.Key `json:"parked"`
}

var errParkedBefore = errors.New("parked before the snapshot")

// Snapshot encodes the ledger.
func (l *Ledger) Snapshot() ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	err := encoder.Encode(snapshotHeader{shapeOf(l.Kinds), l.Seq, len(l.Live), slices.Collect(maps.Keys(l.Parked))})
	for key, fold := range l.Live {
		err = errors.Join(err, encoder.Encode(key), encoder.Encode(fold))
	}
	return buffer.Bytes(), err
}

// Restore decodes a snapshot. It refuses one from a release whose states have other fields.
func Restore(kinds decider.Kinds, snapshot []byte) (*Ledger, error) {
	decoder := json.NewDecoder(bytes.NewReader(snapshot))
	var header snapshotHeader
	if decoder.Decode(&header) != nil || header.Shape != shapeOf(kinds) {
		return nil, errors.New("the snapshot is another release's")
	}
	l := New(kinds)
	l.Seq = header.Seq
	for _, key := range header.Parked {
		l.Parked[key] = errParkedBefore
	}
	for range header.Live {
		var key decider.Key
		if decoder.Decode(&key) != nil || kinds[key.Kind].New == nil {
			return nil, errors.New("the snapshot is damaged")
		}
		l.Live[key] = kinds[key.Kind].NewFold(key.ID)
		if decoder.Decode(l.Live[key]) != nil {
			return nil, fmt.Errorf("the snapshot of %s is damaged", key)
		}
	}
	return l, nil
}

// shapeOf fingerprints the states' types, so that nobody has to remember to raise a version.
// It leaves out the types' names, which a snapshot does not hold.
func shapeOf(kinds decider.Kinds) string {
	hash := sha256.New()
	seen := map[reflect.Type]int{}
	describe(hash, reflect.TypeFor[decider.Fold](), seen)
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		describe(hash, reflect.TypeOf(kinds[name].New("")), seen)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func describe(w io.Writer, t reflect.Type, seen map[reflect.Type]int) {
	if number, ok := seen[t]; ok {
		_, _ = fmt.Fprint(w, "#", number, ";")
		return
	}
	seen[t] = len(seen)
	_, _ = fmt.Fprint(w, t.Kind(), "{")
	switch t.Kind() {
	case reflect.Map:
		describe(w, t.Key(), seen)
		describe(w, t.Elem(), seen)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		describe(w, t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if field.IsExported() || field.Anonymous {
				_, _ = fmt.Fprint(w, field.Name, field.Tag)
				describe(w, field.Type, seen)
			}
		}
	default:
	}
	_, _ = fmt.Fprint(w, "}")
}
