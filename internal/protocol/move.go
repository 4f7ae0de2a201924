package protocol

import (
	"encoding/json"
	"slices"
)

// Move is a secret move: a choice (Actions), a boarding ballot (Leave), or else a ballot (Expel).
type Move struct {
	Actions []Action `json:"actions,omitempty"`
	Swap    bool     `json:"swap,omitempty"`
	Expel   *int     `json:"expel,omitempty" nullable:"true"`
	Leave   []int    `json:"leave,omitempty"`
}

// Equal says whether two moves are spelled alike.
func (m Move) Equal(other Move) bool {
	sameTarget := m.Expel == other.Expel || m.Expel != nil && other.Expel != nil && *m.Expel == *other.Expel
	return sameTarget && m.Swap == other.Swap && slices.Equal(m.Actions, other.Actions) && slices.Equal(m.Leave, other.Leave)
}

// MarshalJSON spells out a "no" ballot as {"expel": null}.
func (m Move) MarshalJSON() ([]byte, error) {
	if len(m.Actions) == 0 && len(m.Leave) == 0 && m.Expel == nil {
		return []byte(`{"expel":null}`), nil
	}
	type byItsTags Move
	return json.Marshal(byItsTags(m))
}
