// Package follow carries what a tournament shows from its projector to its readers in every gateway.
//
// The projector draws a picture of each thing that is followed, and publishes it when it has changed. A gateway
// subscribes once for all of its readers. Every two seconds it also tells the projector which picture it has.
// That repairs a lost push, tells a new owner what is followed, and lets the drawing stop when nobody does.
package follow

import (
	"encoding/json"
	"fmt"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
)

// WatchInterval is how often a gateway tells the projector what it has.
const WatchInterval = 2 * time.Second

// Key names one thing to follow.
type Key interface {
	comparable
	// LogID is the tournament or game whose partition draws it.
	LogID() string
}

// Topic is one kind of thing to follow, whose pictures are a P in JSON.
type Topic[K Key, P any] struct {
	Name string
	// Interval is how often the projector looks for a change.
	Interval time.Duration
}

// stamp tells pictures apart. Each drawing of a key has a new Run, and numbers its pictures.
type stamp struct {
	Run    string `json:"run"`
	Number int    `json:"number"`
}

// update is a push, or the answer to a watch. An answer has no Picture if the gateway is up to date.
type update struct {
	Stamp   stamp           `json:"stamp"`
	Picture json.RawMessage `json:"picture,omitempty"`
}

// watch says that a gateway follows a key. With no stamp, it asks for a picture that is drawn afresh.
type watch[K Key] struct {
	Key K     `json:"key"`
	Has stamp `json:"has,omitzero"`
}

func (t Topic[K, P]) watches() rpc.Read[watch[K], update] {
	return rpc.Read[watch[K], update]{Name: "watch-" + t.Name}
}

func (t Topic[K, P]) pushes() bus.Topic[update] { return bus.Topic[update]{Name: t.Name} }

func subjectOf(key any) string { return ids.Derive(fmt.Sprint(key)) }
