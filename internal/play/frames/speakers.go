package frames

import (
	"encoding/json"

	fastjson "github.com/go-json-experiment/json/v1"
)

// noteSpeakers keeps who said some messages, as their names and lines may be on a reader's screen
// long after they have left their seats. It needs the table's lock.
func (t *table) noteSpeakers(messages ...json.RawMessage) {
	for _, message := range messages {
		var said struct {
			Player string `json:"player"`
		}
		if fastjson.Unmarshal(message, &said) == nil {
			t.speakers[said.Player] = struct{}{}
		}
	}
}

// noteEarlierSpeakers is noteSpeakers for a first page of chat.
func (t *table) noteEarlierSpeakers(data []byte) {
	var page struct {
		Messages []json.RawMessage `json:"messages"`
	}
	_ = fastjson.Unmarshal(data, &page)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.noteSpeakers(page.Messages...)
}

// ChatChanged says, once, that a speaker has been renamed or erased. One goroutine at a time may call it.
func (v *Viewer) ChatChanged() bool {
	t := v.table
	t.mu.Lock()
	defer t.mu.Unlock()
	changed := v.chatEdition != t.chatEdition
	v.chatEdition = t.chatEdition
	return changed && t.showsChatTo(v)
}
