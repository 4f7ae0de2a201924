package rules

import (
	"time"

	"hellapagos/internal/protocol"
)

var eventChat = topic{
	commands: []Command{
		{Type: protocol.DoOpenChat, By: Organiser, afterEnd: true, decide: (*State).switchChat},
		{Type: protocol.DoCloseChat, By: Organiser, afterEnd: true, decide: (*State).switchChat},
	},
	events: facts{&ChatSwitched{}},
}

// chatAfterEnd leaves time to talk the event over.
const chatAfterEnd = 24 * time.Hour

func (s *State) switchChat(r request) (facts, error) {
	return facts{&ChatSwitched{Off: r.Type == protocol.DoCloseChat}}, nil
}

// ChatAccess is empty for someone who may not read the event's chat.
func (s *State) ChatAccess(player string, now time.Time) protocol.ChatAccess {
	e, organiser := s.Entrant(s.NumberOf(player)), s.IsOrganiser(player)
	entered := e != nil && (e.Out == "" || e.Out == protocol.EntrantNoShow)
	switch {
	case s.Plan.NoChat || s.Down || !entered && !organiser:
		return ""
	case s.Ended() && now.Sub(s.EndedAt) > chatAfterEnd:
		return protocol.ChatEnded
	case organiser:
		return protocol.ChatOpen
	case e.Muted:
		return protocol.ChatMuted
	case e.Busy:
		return protocol.ChatSeated
	}
	return protocol.ChatOpen
}

// ChatSwitched turns the event's chat off or on.
type ChatSwitched struct {
	Off bool `json:"off"`
}

func (*ChatSwitched) EventType() string { return "chat_switched" }

func (e *ChatSwitched) apply(s *State, _ time.Time) { s.Plan.NoChat = e.Off }
