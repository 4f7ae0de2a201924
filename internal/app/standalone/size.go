package standalone

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
)

const (
	minStorage = 1_000_000
	maxStorage = 1 << 60
)

// Size is a number of bytes, written as 400MB, 1.5 GB or 20GiB.
type Size int64

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Size) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(strings.TrimSpace(string(text)))
	switch {
	case strings.Contains(string(text), ","):
		return fmt.Errorf("%q has a comma, which could mean two things: write 1.5GB or 1500MB", text)
	case err != nil || bytes > maxStorage:
		return fmt.Errorf("%q is not a size such as 400MB or 20GB", text)
	case bytes < minStorage:
		return fmt.Errorf("%q is under the least limit, 1MB; give a unit, as in 20GB", text)
	}
	*s = Size(bytes)
	return nil
}
