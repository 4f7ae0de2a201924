// Package changes tells open pages that what they read may have changed. A notice holds no data: the page reads
// again, through the routes that decide what it may see.
package changes

import "hellapagos/internal/pipeline/bus"

// Kind is what has changed, anywhere on the site.
type Kind string

// The kinds.
const (
	// Players is a name, a ban or an erasure.
	Players Kind = "players"
	// Results is a finished game or a rating.
	Results Kind = "results"
	// Events is a tournament or a season.
	Events Kind = "events"
	// Moderation is a report or a moderator's action.
	Moderation Kind = "moderation"
)

var notices = bus.Topic[Kind]{Name: "changes"}

// Publish is called once a read would show the change. It never fails the change: if the notice is lost, the next one serves.
func Publish(conn *bus.Conn, kind Kind) { _ = notices.Publish(conn, string(kind), kind) }
