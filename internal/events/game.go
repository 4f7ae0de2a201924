package events

// Game knows every event of a game's log.
var Game = NewCatalog(
	&Created{}, &Joined{}, &Rejoined{}, &Departed{}, &Configured{}, &Started{},
	&Shuffled{}, &Revealed{}, &Moved{}, &Swapped{}, &Acted{}, &VoteCounted{},
	&Consumed{}, &Lacked{}, &StormStruck{}, &Died{}, &BoardingCounted{}, &Ended{},
	&PhaseOpened{}, &PhaseClosed{}, &Paused{}, &Resumed{}, &Extended{},
	&WentAway{}, &Returned{}, &Reseated{}, &Barred{}, &HostClaimed{}, &HostKept{}, &HostPassed{},
)

// EventType implements Event.
func (*Created) EventType() string { return "created" }

// EventType implements Event.
func (*Joined) EventType() string { return "joined" }

// EventType implements Event.
func (*Rejoined) EventType() string { return "rejoined" }

// EventType implements Event.
func (*Departed) EventType() string { return "departed" }

// EventType implements Event.
func (*Configured) EventType() string { return "configured" }

// EventType implements Event.
func (*Started) EventType() string { return "started" }

// EventType implements Event.
func (*Shuffled) EventType() string { return "shuffled" }

// EventType implements Event.
func (*Revealed) EventType() string { return "revealed" }

// EventType implements Event.
func (*Moved) EventType() string { return "moved" }

// EventType implements Event.
func (*Swapped) EventType() string { return "swapped" }

// EventType implements Event.
func (*Acted) EventType() string { return "acted" }

// EventType implements Event.
func (*VoteCounted) EventType() string { return "vote_counted" }

// EventType implements Event.
func (*Consumed) EventType() string { return "consumed" }

// EventType implements Event.
func (*Lacked) EventType() string { return "lacked" }

// EventType implements Event.
func (*StormStruck) EventType() string { return "storm_struck" }

// EventType implements Event.
func (*Died) EventType() string { return "died" }

// EventType implements Event.
func (*BoardingCounted) EventType() string { return "boarding_counted" }

// EventType implements Event.
func (*Ended) EventType() string { return "ended" }

// EventType implements Event.
func (*PhaseOpened) EventType() string { return "phase_opened" }

// EventType implements Event.
func (*PhaseClosed) EventType() string { return "phase_closed" }

// EventType implements Event.
func (*Paused) EventType() string { return "paused" }

// EventType implements Event.
func (*Resumed) EventType() string { return "resumed" }

// EventType implements Event.
func (*Extended) EventType() string { return "extended" }

// EventType implements Event.
func (*WentAway) EventType() string { return "went_away" }

// EventType implements Event.
func (*Returned) EventType() string { return "returned" }

// EventType implements Event.
func (*Reseated) EventType() string { return "reseated" }
