package events

import "errors"

// Format is the newest stored format that this release reads.
const Format = 2

// ErrNewerFormat marks data that a later release wrote.
var ErrNewerFormat = errors.New("written in a newer format")

// Newer is an event that a release of format 1 may not understand. The coordinator refuses a
// command that causes one until the installation has reached its format.
type Newer interface {
	Event
	// NeedsFormat is the oldest format that can hold this event, with the content that it has.
	NeedsFormat() int
}

// Format2 is embedded in an event type that is new in format 2. It adds nothing to what is stored.
type Format2 struct{}

// NeedsFormat implements Newer.
func (Format2) NeedsFormat() int { return 2 }

// FormatNeeded is the oldest format that can hold all of the events.
func FormatNeeded(list ...Event) int {
	format := 1
	for _, event := range list {
		if newer, ok := event.(Newer); ok {
			format = max(format, newer.NeedsFormat())
		}
	}
	return format
}
