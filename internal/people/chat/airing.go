package chat

import (
	"time"

	"hellapagos/internal/protocol"
)

// Airing is what a tournament allows of a table's chat on the caster's feed and in replays.
type Airing struct {
	OnAir bool `json:"on_air"`
	// MutedAt is when each player was last muted. What they said before that stays out after they are unmuted.
	MutedAt map[string]time.Time `json:"muted_at,omitempty"`
}

// Show gives a message under the name of its speaker's seat. It says false if the speaker is muted,
// or has no name to show because it is hidden or erased.
func (a Airing) Show(table *protocol.View, message protocol.Message) (protocol.Message, bool) {
	message = asShownAt(table, message)
	seat, _ := table.Seat(message.Player)
	return message, message.Name != "" && !seat.Muted && message.At.After(a.MutedAt[message.Player])
}
