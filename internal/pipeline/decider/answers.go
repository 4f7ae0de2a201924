package decider

import (
	"crypto/sha256"
	"encoding/binary"
)

// Answers remembers the commands that a log has accepted. It holds hashes, as a crowd's
// command IDs would be millions of strings for the garbage collector to follow.
type Answers struct {
	// Versions goes by sender and command ID, and Counts by sender.
	Versions map[uint64]int32 `json:"versions"`
	Counts   map[uint64]int32 `json:"counts"`
}

func newAnswers() Answers { return Answers{map[uint64]int32{}, map[uint64]int32{}} }

// hashOf is one that nobody can aim at another's command. No sender's ID holds a space.
func hashOf(by, id string) uint64 {
	text := append(append(append(make([]byte, 0, 64), by...), ' '), id...)
	sum := sha256.Sum256(text)
	return binary.LittleEndian.Uint64(sum[:])
}

// To gives the version that a sender's command was answered with, if it was accepted.
func (a Answers) To(by, id string) (version int, accepted bool) {
	stored, accepted := a.Versions[hashOf(by, id)]
	return int(stored), accepted
}

// CountOf is how many of a sender's commands are remembered.
func (a Answers) CountOf(by string) int { return int(a.Counts[hashOf(by, "")]) }

// Clear forgets all.
func (a Answers) Clear() {
	clear(a.Versions)
	clear(a.Counts)
}

func (a Answers) add(by, id string, version int) {
	if id != "" {
		a.Versions[hashOf(by, id)] = int32(version) //nolint:gosec // a count of commands
		a.Counts[hashOf(by, "")]++
	}
}
