package replays

import "testing"

// UseSmallParts makes even a short game's documents cross the bus in several parts.
func UseSmallParts(t *testing.T) {
	usual := partBytes
	partBytes = 4096
	t.Cleanup(func() { partBytes = usual })
}
