package record

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
)

// A line's text is its head, which is its JSON less the closing brace, then its hash between these two.
const (
	hashOpen  = `,"hash":"`
	hashClose = `"}`
)

// Chain is how far a record has come. The zero value is before the first line.
type Chain struct {
	Lines int    `json:"lines,omitempty"`
	Hash  string `json:"hash,omitempty"`
}

// Append numbers a line and gives its text, with its hash and a newline.
func (c *Chain) Append(line Line) []byte {
	line.Number = c.Lines + 1
	head := line.head()
	c.link(head)
	return append(head, hashOpen+c.Hash+hashClose+"\n"...)
}

func (c *Chain) link(head []byte) {
	sum := sha256.Sum256(slices.Concat([]byte(c.Hash), head))
	c.Lines, c.Hash = c.Lines+1, hex.EncodeToString(sum[:])
}

// JSON is the line as a record spells it, less its hash.
func (l Line) JSON() []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(l); err != nil {
		panic(err) // A Line holds nothing that JSON cannot.
	}
	return bytes.TrimSuffix(text.Bytes(), []byte("\n"))
}

func (l Line) head() []byte { return bytes.TrimSuffix(l.JSON(), []byte("}")) }
