package verify

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"

	"hellapagos/internal/jsonfile"
	"hellapagos/internal/record"
)

// parse also takes a record that a JSON tool has written again, with other spacing, escapes or order of fields.
func parse(data []byte) ([]record.Line, string, error) {
	data = jsonfile.ToUTF8(data)
	if lines, hash, err := record.Parse(data); err == nil {
		return lines, hash, nil
	}
	var respelled []byte
	for text := range bytes.Lines(data) {
		respelled = append(respelled, respell(text)...)
	}
	return record.Parse(respelled)
}

// respell gives a line as a record spells it, if that says exactly the same. Any other is left for Parse to judge.
func respell(text []byte) []byte {
	var line struct {
		record.Line
		Hash string `json:"hash"`
	}
	clean, err := jsonfile.Clean(text)
	if err != nil || json.Unmarshal(clean, &line) != nil {
		return text
	}
	proper := fmt.Appendf(bytes.TrimSuffix(line.JSON(), []byte("}")), `,"hash":%q}`+"\n", line.Hash)
	var before, after any
	if json.Unmarshal(clean, &before) != nil || json.Unmarshal(proper, &after) != nil || !reflect.DeepEqual(before, after) {
		return text
	}
	return proper
}
