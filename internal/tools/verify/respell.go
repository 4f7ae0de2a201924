package verify

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"

	"hellapagos/internal/domain/record"
	"hellapagos/internal/protocol"
	"hellapagos/internal/protocol/textfile"
	"hellapagos/internal/tools/jsonfile"
)

// parse also takes a record that a JSON tool has written again, with other spacing, escapes or order of fields.
func parse(data []byte) ([]record.Line, string, error) {
	data = textfile.ToUTF8(data)
	if lines, hash, err := record.Parse(data); err == nil {
		return lines, hash, nil
	}
	var reply protocol.Refusal
	if json.Unmarshal(data, &reply) == nil && reply.Code != "" {
		return nil, "", fmt.Errorf("this is no record, but the server's refusal to give one: %.40q, %.120q", reply.Code, reply.Detail)
	}
	var respelled []byte
	for _, text := range split(data) {
		var line bytes.Buffer
		if json.Compact(&line, text) == nil {
			text = respell(line.Bytes())
		}
		respelled = append(append(respelled, text...), '\n')
	}
	return record.Parse(respelled)
}

// split gives the JSON values of a file, or of the one list that it holds. The last is whatever follows a
// fault in the syntax.
func split(data []byte) []json.RawMessage {
	var lines []json.RawMessage
	if json.Unmarshal(data, &lines) == nil {
		return lines
	}
	for values := json.NewDecoder(bytes.NewReader(data)); ; {
		var line json.RawMessage
		rest := data[values.InputOffset():]
		if values.Decode(&line) != nil {
			return append(lines, rest)
		}
		lines = append(lines, line)
	}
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
	proper := fmt.Appendf(bytes.TrimSuffix(line.JSON(), []byte("}")), `,"hash":%q}`, line.Hash)
	var before, after any
	if json.Unmarshal(clean, &before) != nil || json.Unmarshal(proper, &after) != nil || !reflect.DeepEqual(before, after) {
		return text
	}
	return proper
}
