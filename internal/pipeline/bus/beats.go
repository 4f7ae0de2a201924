package bus

import (
	"strconv"
	"time"

	"hellapagos/internal/events"
)

// BeatInterval is how often each role says that it is serving. A coordinator sends no time-out
// until it has heard from a gateway and a projector since the deadline.
const BeatInterval = 250 * time.Millisecond

const gatewayBeat = "beat.gateway"

func projectorBeat(partition int) string { return "beat.projector." + strconv.Itoa(partition) }

// BeatGateway says that a gateway is serving, and in which format.
func (c *Conn) BeatGateway() { _ = c.publishJSON(gatewayBeat, events.Format) }

// HearGateways calls hear at each beat of any gateway.
func (c *Conn) HearGateways(hear func()) (stop func(), err error) {
	return c.subscribe(gatewayBeat, func([]byte) { hear() })
}

// BeatProjector says that a partition's views are served, up to a sequence of its event stream.
func (c *Conn) BeatProjector(partition int, seq uint64) {
	_ = c.publishJSON(projectorBeat(partition), seq)
}

// HearProjector calls hear at each beat of a partition's projector.
func (c *Conn) HearProjector(partition int, hear func(seq uint64)) (stop func(), err error) {
	return subscribeJSON(c, projectorBeat(partition), hear)
}

// MemberBeat says that a process of a role is running, or is about to stop.
type MemberBeat struct {
	Node    string `json:"node"`
	Leaving bool   `json:"leaving,omitempty"`
	// Holds are the partitions that it works on.
	Holds []int `json:"holds,omitempty"`
}

// BeatMember tells the processes of a role, this one too, of this one.
func (c *Conn) BeatMember(role string, beat MemberBeat) { _ = c.publishJSON("beat.member."+role, beat) }

// HearMembers calls hear at each beat of a role's processes.
func (c *Conn) HearMembers(role string, hear func(MemberBeat)) (stop func(), err error) {
	return subscribeJSON(c, "beat.member."+role, hear)
}
