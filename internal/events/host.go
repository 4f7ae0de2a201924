package events

import "time"

// HostClaimed says that the host's role passes to Player at Due, unless the host shows up first.
type HostClaimed struct {
	Player string    `json:"player"`
	Due    time.Time `json:"due"`
}

// HostKept ends a claim, since the host showed up.
type HostKept struct{}

// HostPassed makes Player the host.
type HostPassed struct {
	Player string `json:"player"`
}

// EventType implements Event.
func (*HostClaimed) EventType() string { return "host_claimed" }

// EventType implements Event.
func (*HostKept) EventType() string { return "host_kept" }

// EventType implements Event.
func (*HostPassed) EventType() string { return "host_passed" }
