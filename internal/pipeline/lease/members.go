package lease

import (
	"maps"
	"slices"
	"time"

	"hellapagos/internal/pipeline/bus"
)

const (
	// A peer is taken for dead once it has missed so many beats, while as many of our own came back to us.
	// So a process that was frozen, or cut off from NATS, does not blame the others.
	missedBeats = 7
	// partingTime is how long a member that is leaving has to release its leases itself.
	partingTime = 500 * time.Millisecond
)

// members knows the other live processes of one role, and what they hold.
type members struct {
	self   string
	byNode map[string]*member
}

type member struct {
	holds   []int
	heardAt time.Time
	// ownBeats counts ours that have come back since heardAt.
	ownBeats int
	// leftAt is when it first said that it is leaving.
	leftAt time.Time
}

func newMembers(self string) members { return members{self, map[string]*member{}} }

func (m members) hear(beat bus.MemberBeat, now time.Time) (isNewcomer bool) {
	if beat.Node == m.self {
		maps.DeleteFunc(m.byNode, func(_ string, peer *member) bool {
			peer.ownBeats++
			return peer.ownBeats >= missedBeats && now.Sub(peer.heardAt) >= missedBeats*bus.BeatInterval
		})
		return false
	}
	peer, known := m.byNode[beat.Node]
	if !known {
		peer = &member{}
		m.byNode[beat.Node] = peer
	}
	peer.holds, peer.heardAt, peer.ownBeats = beat.Holds, now, 0
	if beat.Leaving && peer.leftAt.IsZero() {
		peer.leftAt = now
	}
	return !known && !beat.Leaving
}

// staying gives the nodes that partitions are dealt to, with what each holds.
func (m members) staying(ownHolds []int) map[string][]int {
	holds := map[string][]int{m.self: ownHolds}
	for node, peer := range m.byNode {
		if peer.leftAt.IsZero() {
			holds[node] = peer.holds
		}
	}
	return holds
}

func (m members) hold(partition int) bool {
	for _, peer := range m.byNode {
		if slices.Contains(peer.holds, partition) && (peer.leftAt.IsZero() || time.Since(peer.leftAt) < partingTime) {
			return true
		}
	}
	return false
}
