package rules

// EventType implements events.Event.
func (*Created) EventType() string { return "created" }

// EventType implements events.Event.
func (*Audited) EventType() string { return "audited" }

// EventType implements events.Event.
func (*OrganisersChanged) EventType() string { return "organisers_changed" }

// EventType implements events.Event.
func (*Scheduled) EventType() string { return "scheduled" }

// EventType implements events.Event.
func (*StatusChanged) EventType() string { return "status_changed" }

// EventType implements events.Event.
func (*ClockMoved) EventType() string { return "clock_moved" }

// EventType implements events.Event.
func (*Joined) EventType() string { return "joined" }

// EventType implements events.Event.
func (*BotsAdded) EventType() string { return "bots_added" }

// EventType implements events.Event.
func (*RosterStaged) EventType() string { return "roster_staged" }

// EventType implements events.Event.
func (*RosterImported) EventType() string { return "roster_imported" }

// EventType implements events.Event.
func (*LinkClaimed) EventType() string { return "link_claimed" }

// EventType implements events.Event.
func (*LinkReissued) EventType() string { return "link_reissued" }

// EventType implements events.Event.
func (*CheckInOpened) EventType() string { return "check_in_opened" }

// EventType implements events.Event.
func (*CheckedIn) EventType() string { return "checked_in" }

// EventType implements events.Event.
func (*EntrantMoved) EventType() string { return "entrant_moved" }

// EventType implements events.Event.
func (*AllApproved) EventType() string { return "all_approved" }

// EventType implements events.Event.
func (*StageReached) EventType() string { return "stage_reached" }

// EventType implements events.Event.
func (*GoGiven) EventType() string { return "go_given" }

// EventType implements events.Event.
func (*CutMade) EventType() string { return "cut_made" }

// EventType implements events.Event.
func (*RoundBegan) EventType() string { return "round_began" }

// EventType implements events.Event.
func (*TablesSeated) EventType() string { return "tables_seated" }

// EventType implements events.Event.
func (*SeatingClosed) EventType() string { return "seating_closed" }

// EventType implements events.Event.
func (*RoundEnded) EventType() string { return "round_ended" }

// EventType implements events.Event.
func (*GameEnded) EventType() string { return "game_ended" }

// EventType implements events.Event.
func (*TableSettled) EventType() string { return "table_settled" }
