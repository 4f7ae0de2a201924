package protocol

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	fastjson "github.com/go-json-experiment/json/v1"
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
	// Most moves are one action, and each is encoded several times on its way.
	if len(m.Actions) == 1 && !m.Swap && len(m.Leave) == 0 && m.Expel == nil {
		data, err := jsontext.AppendQuote(append(make([]byte, 0, 32), `{"actions":[`...), m.Actions[0])
		return append(data, "]}"...), err
	}
	type byItsTags Move
	return fastjson.Marshal(byItsTags(m))
}
