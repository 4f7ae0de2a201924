package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

type hashedLine struct {
	Line
	Hash string `json:"hash"`
	text []byte
}

// Parse reads a record and checks its chain, but not what its lines say. It also gives the last hash.
// Blank lines, and space around a line, are ignored.
func Parse(data []byte) ([]Line, string, error) {
	hashed, err := split(data)
	if err != nil {
		return nil, "", err
	}
	var chain Chain
	lines := make([]Line, len(hashed))
	for i, line := range hashed {
		if err := checkPlace(hashed, i); err != nil {
			return nil, "", err
		}
		head, hasHash := bytes.CutSuffix(line.text, []byte(hashOpen+line.Hash+hashClose))
		chain.link(head)
		if !hasHash || chain.Hash != line.Hash {
			return nil, "", fmt.Errorf("line %d (%s) was changed: its hash does not match it and the line before", i+1, printable(line.Kind))
		}
		// One spelling only, or two readers could take a line with a doubled field to say different things.
		if !bytes.Equal(head, line.head()) {
			return nil, "", fmt.Errorf("line %d has an unknown or doubled field, or is not spelled as a record's lines are", i+1)
		}
		lines[i] = line.Line
	}
	if lines[len(lines)-1].Kind != End {
		return nil, "", fmt.Errorf("the record stops at line %d, before its end: lines were dropped", len(lines))
	}
	return lines, chain.Hash, nil
}

func split(data []byte) ([]hashedLine, error) {
	var lines []hashedLine
	for text := range bytes.Lines(data) {
		line := hashedLine{text: bytes.TrimSpace(text)}
		if len(line.text) == 0 {
			continue
		}
		err := json.Unmarshal(line.text, &line)
		if wrong, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
			err = fmt.Errorf("a JSON %s is out of place at byte %d", wrong.Value, wrong.Offset)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d is not a line of a game's record: %w", len(lines)+1, err)
		}
		if line.Kind == Table && line.Format != Format {
			return nil, fmt.Errorf("the format is %.40q, and this release reads %s", line.Format, Format)
		}
		if line.Number < 1 || line.Kind == "" {
			return nil, fmt.Errorf("line %d is not a line of a game's record: it lacks a number or a kind", len(lines)+1)
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		return nil, errors.New("the record is empty")
	}
	return lines, nil
}

// checkPlace tells from the lines' numbers what was done to a record that is out of order.
func checkPlace(lines []hashedLine, i int) error {
	number, want := lines[i].Number, i+1
	switch {
	case number == want:
		return nil
	case number < want:
		return fmt.Errorf("line %d is repeated, as line %d", number, want)
	case slices.ContainsFunc(lines[i:], func(later hashedLine) bool { return later.Number == want }):
		return fmt.Errorf("a line was moved: line %d stands where line %d belongs", number, want)
	}
	return fmt.Errorf("line %d was dropped", want)
}

func printable(kind Kind) Kind {
	if !slices.Contains([]Kind{Table, Deal, Shuffle, Reveal, Replaced, Moves, Outcome, Reseat, End}, kind) {
		return "unknown"
	}
	return kind
}
