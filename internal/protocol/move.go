package protocol

import "encoding/json"

// Move is a secret move: a choice (Actions), a boarding ballot (Leave), or else a ballot (Expel).
type Move struct {
	Actions []Action `json:"actions,omitempty"`
	Swap    bool     `json:"swap,omitempty"`
	Expel   *int     `json:"expel,omitempty" nullable:"true"`
	Leave   []int    `json:"leave,omitempty"`
}

// MarshalJSON spells out a "no" ballot as {"expel": null}.
func (m Move) MarshalJSON() ([]byte, error) {
	if len(m.Actions) == 0 && len(m.Leave) == 0 && m.Expel == nil {
		return []byte(`{"expel":null}`), nil
	}
	type fields Move
	return json.Marshal(fields(m))
}
