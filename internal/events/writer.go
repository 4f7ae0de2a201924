package events

import (
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

const usualEntryBytes = 192

// RecordWriter builds a record's stored form entry by entry, so that its size is known as it grows.
type RecordWriter struct {
	entries []byte
}

// Add appends an entry.
func (w *RecordWriter) Add(entry Entry) error {
	if len(w.entries) > 0 {
		w.entries = append(w.entries, ',')
	}
	w.entries = append(slices.Grow(w.entries, usualEntryBytes), '{')
	w.addText(`"id":`, entry.ID)
	w.addText(`"by":`, entry.By)
	w.addText(`"stage":`, entry.Stage)
	w.entries = append(w.entries, `"events":[`...)
	for i, event := range entry.Events {
		data, err := Encode(event)
		if err != nil {
			return err
		}
		if i > 0 {
			w.entries = append(w.entries, ',')
		}
		w.entries = append(w.entries, data...)
	}
	w.entries = append(w.entries, "]}"...)
	return nil
}

func (w *RecordWriter) addText(label, text string) {
	if text != "" {
		w.entries, _ = jsontext.AppendQuote(append(w.entries, label...), text)
		w.entries = append(w.entries, ',')
	}
}

// Len is the size of the entries so far.
func (w *RecordWriter) Len() int { return len(w.entries) }

// Finish puts the entries that were added in a record's envelope.
func (w *RecordWriter) Finish(r Record) []byte {
	data := make([]byte, 0, len(w.entries)+160)
	data = strconv.AppendInt(append(data, `{"format":`...), int64(r.Format), 10)
	data = strconv.AppendInt(append(data, `,"prior":`...), int64(r.Prior), 10)
	data = r.At.UTC().AppendFormat(append(data, `,"at":"`...), time.RFC3339Nano)
	data = strconv.AppendUint(append(data, `","bus_seq":`...), r.BusSeq, 10)
	data = r.BusTime.UTC().AppendFormat(append(data, `,"bus_time":"`...), time.RFC3339Nano)
	return append(append(append(data, `","commands":[`...), w.entries...), "]}"...)
}

// Encode gives a record's stored form.
func (r Record) Encode() ([]byte, error) {
	var w RecordWriter
	for _, entry := range r.Entries {
		if err := w.Add(entry); err != nil {
			return nil, err
		}
	}
	return w.Finish(r), nil
}
