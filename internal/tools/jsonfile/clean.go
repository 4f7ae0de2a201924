// Package jsonfile reads JSON as editors and other programs write it.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Clean checks the syntax of one JSON value, and gives a copy in which 3.0 is written as 3. It refuses
// a field that is given twice, of which encoding/json would keep the last in silence.
func Clean(data []byte) ([]byte, error) {
	if syntax, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); broken {
		return nil, fmt.Errorf("line %d: not JSON: %w", lineAt(data, syntax.Offset), syntax)
	}
	c := cleaner{Decoder: json.NewDecoder(bytes.NewReader(data)), clean: bytes.Clone(data)}
	c.UseNumber()
	if err := c.value(); err != nil {
		return nil, fmt.Errorf("line %d: %w", lineAt(data, c.InputOffset()), err)
	}
	return c.clean, nil
}

type cleaner struct {
	*json.Decoder
	clean []byte
}

func (c cleaner) value() error {
	token, err := c.Token()
	switch token := token.(type) {
	case json.Delim:
		return c.members(token == '{')
	case json.Number:
		if _, fraction, pointed := strings.Cut(string(token), "."); pointed && strings.Trim(fraction, "0") == "" {
			blanks := strings.Repeat(" ", len(".")+len(fraction))
			copy(c.clean[int(c.InputOffset())-len(blanks):], blanks)
		}
	}
	return err
}

func (c cleaner) members(named bool) error {
	seen := map[string]bool{}
	for c.More() {
		if named {
			key, _ := c.Token()
			name := strings.ToLower(fmt.Sprint(key))
			if seen[name] {
				return fmt.Errorf("the field %.40q is given twice", key)
			}
			seen[name] = true
		}
		if err := c.value(); err != nil {
			return err
		}
	}
	_, err := c.Token()
	return err
}

func lineAt(data []byte, offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
