// Package ids mints the IDs of games, tournaments, players and processes.
package ids

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"strings"
)

// length gives 80 bits, so that a private table's ID cannot be guessed.
const length = 16

// MaxLength is the longest string that Valid accepts.
const MaxLength = 64

// New mints a random ID.
func New() string { return strings.ToLower(rand.Text()[:length]) }

// Derive gives the same ID for the same parts, which makes creating something safe to repeat.
func Derive(parts ...string) string {
	var input []byte
	for _, part := range parts {
		input = append(binary.AppendUvarint(input, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(input)
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:length])
}

// Valid says whether id can stand as one token of a subject.
func Valid(id string) bool {
	for _, r := range id {
		if (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_' {
			return false
		}
	}
	return id != "" && len(id) <= MaxLength
}
