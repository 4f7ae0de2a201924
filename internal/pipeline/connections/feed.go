package connections

import (
	"context"

	"hellapagos/internal/pipeline/nonblocking"
)

// Feed is one reader's source of news, such as a table's views. News never queues for a reader:
// the feed says when there is some, and is asked for the latest once the connection has room.
type Feed interface {
	// Deliver sends whatever the reader has yet to be sent. It must not wait. A *protocol.Refusal ends
	// the feed, and any other error the connection.
	Deliver(Events) error
	Close()
}

// Commander is a feed that also takes commands over a socket.
type Commander interface {
	Feed
	// Command carries out a command in JSON, and gives its ID and the version at which it was stored.
	Command(ctx context.Context, body []byte) (id string, version int, err error)
	// Delivered is the last version that Deliver has sent.
	Delivered() int
}

// Open starts a feed. The feed calls notify, with no lock of its own held, whenever it may have news.
// ctx lasts only as long as the call.
type Open func(ctx context.Context, notify func()) (Feed, error)

// Events writes a feed's events in the form that its connection needs.
type Events struct {
	// Moved says that the reader takes the event "moved" in place of a view in which nothing else has changed.
	Moved   bool
	speaker speaker
	topic   string
}

// Send writes one event. Its id may be empty. Its data, whose parts are joined, is JSON on one line.
func (e Events) Send(event, id string, data ...[]byte) error {
	borrowed := nonblocking.Borrow()
	defer nonblocking.GiveBack(borrowed)
	buffer := e.speaker.appendHead(*borrowed, e.topic, event, id)
	for _, part := range data {
		buffer = append(buffer, part...)
	}
	*borrowed = e.speaker.appendTail(buffer)
	return e.speaker.send(*borrowed)
}
