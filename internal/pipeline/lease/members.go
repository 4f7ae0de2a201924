package lease

import (
	"maps"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
)

const (
	memberBeatInterval = 500 * time.Millisecond
	memberTimeout      = 3 * time.Second
	// partingTime is how long a member that is leaving has to release its leases itself.
	partingTime = 500 * time.Millisecond
)

// members knows the live processes of one role, and so which of them should own each partition.
type members struct {
	conn *bus.Conn
	role string

	mu      sync.Mutex
	heardAt map[string]time.Time
	leftAt  map[string]time.Time
	leaving bool
}

func (m *members) announce() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.conn.BeatMember(m.role, m.leaving)
}

func (m *members) leave() {
	m.mu.Lock()
	m.leaving = true
	m.mu.Unlock()
	m.announce()
}

func (m *members) hear(beat bus.MemberBeat) {
	m.mu.Lock()
	_, known := m.heardAt[beat.Node]
	m.heardAt[beat.Node] = time.Now()
	if beat.Leaving {
		delete(m.heardAt, beat.Node)
		maps.DeleteFunc(m.leftAt, func(_ string, at time.Time) bool { return time.Since(at) > 2*bus.LeaseTTL })
		m.leftAt[beat.Node] = time.Now()
	}
	m.mu.Unlock()
	if !known && !beat.Leaving && beat.Node != m.conn.Node() {
		// A newcomer learns of us at once, before it claims anything.
		m.announce()
	}
}

// hasLeft lets a lease be taken whose release was slow, or was overtaken by a renewal in flight.
func (m *members) hasLeft(node string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	at, left := m.leftAt[node]
	return left && time.Since(at) > partingTime
}

// shouldOwn deals the partitions out in the order of the members' names, which all agree on.
func (m *members) shouldOwn(partition int) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	m.heardAt[m.conn.Node()] = now
	maps.DeleteFunc(m.heardAt, func(_ string, at time.Time) bool { return now.Sub(at) > memberTimeout })
	nodes := slices.Sorted(maps.Keys(m.heardAt))
	return nodes[partition%len(nodes)] == m.conn.Node()
}
