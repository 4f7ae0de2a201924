package protocol

// ChatAccess says whether someone who may read an event's chat may post there, and if not, why.
type ChatAccess string

// The kinds of access.
const (
	ChatOpen   ChatAccess = "open"
	ChatMuted  ChatAccess = "muted"
	ChatSeated ChatAccess = "seated"
	ChatEnded  ChatAccess = "ended"
)

// EventMessage is one line of an event's chat.
type EventMessage struct {
	Message
	Entrant   int  `json:"entrant,omitempty"`
	Namesake  bool `json:"namesake,omitempty"`
	Organiser bool `json:"organiser,omitempty"`
}

// EventChat is some of an event's messages, oldest first.
type EventChat struct {
	Messages    []EventMessage `json:"messages"`
	After       uint64         `json:"after" doc:"The page holds what was said after the message with this id"`
	Next        string         `json:"next,omitempty" doc:"Send it as after, for more"`
	Edition     string         `json:"edition" doc:"When it changes, earlier messages may have been erased or have lost their names"`
	SlowSeconds int            `json:"slow_seconds" doc:"How long an entrant waits between two messages"`
}
