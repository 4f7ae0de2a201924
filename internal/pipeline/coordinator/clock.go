package coordinator

import (
	"encoding/json"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
)

// An alarm rings only once the whole service is known to have been up past it. The evidence is a
// gateway's beat, a projector that keeps up, writes that finish, and a tick that we put on the
// command stream and read back. The ticks also tell our successor when we were last up.
const (
	// outageAfter is the silence that counts as an outage.
	outageAfter = 2 * time.Second
	// freshFor is how old evidence may be for the service to count as up now.
	freshFor     = 1500 * time.Millisecond
	tickInterval = 500 * time.Millisecond
	// dueTickInterval is used while an alarm waits for evidence.
	dueTickInterval = 50 * time.Millisecond
	// repostAfter is when a wake-up or an outage that has had no effect is taken for lost.
	repostAfter = 2 * time.Second
)

// clockKey addresses the partition itself.
var clockKey = decider.Key{Kind: "partition", ID: "clock"}

const tickType = "tick"

type tick struct {
	Name string    `json:"name"`
	Sent time.Time `json:"sent"`
	Up   time.Time `json:"up,omitzero"`
}

// uptime is what a core knows of the service's health.
type uptime struct {
	// up is the time to which the service was up, or outages have been made good.
	up time.Time

	gatewayAt, projectorAt, busAt time.Time
	// The projector had not reached awaitedSeq at awaitedSince.
	storedSeq, awaitedSeq uint64
	awaitedSince          time.Time

	tickSentAt time.Time
	// lastTickSeq is the newest tick that tells the most, which is lastTickUp.
	lastTickSeq uint64
	lastTickUp  time.Time
	// outage has been posted, and not yet read back.
	outage         *protocol.Order
	outagePostedAt time.Time
	changed        bool
}

func (u *uptime) noteStored(seq uint64) { u.storedSeq = max(u.storedSeq, seq) }

// HeardGateway notes the time of a gateway's latest beat.
func (c *Core) HeardGateway(at time.Time) {
	if !at.Equal(c.uptime.gatewayAt) {
		c.uptime.gatewayAt, c.uptime.changed = at, true
	}
}

// HeardProjector notes a beat of the partition's projector, which has read up to seq.
func (c *Core) HeardProjector(seq uint64, now time.Time) {
	u := &c.uptime
	u.changed = true
	switch {
	case seq >= u.storedSeq:
		u.projectorAt = now
	case seq >= u.awaitedSeq:
		u.projectorAt = later(u.projectorAt, u.awaitedSince)
	default:
		return
	}
	u.awaitedSeq, u.awaitedSince = u.storedSeq, now
}

// StreamFull gives up the last tick. No newer one fits, so keeping it would hold up the purge for ever.
func (c *Core) StreamFull() { c.uptime.lastTickSeq = 0 }

func (c *Core) readClock(command bus.Command, slot *slot) {
	u := &c.uptime
	u.changed = true
	if command.Type == tickType {
		var t tick
		if json.Unmarshal(command.Body, &t) == nil {
			u.up = later(u.up, t.Up)
			if !t.Up.Before(u.lastTickUp) {
				u.lastTickSeq, u.lastTickUp = command.Seq, t.Up
			}
			if t.Name == c.config.Name {
				u.busAt = later(u.busAt, t.Sent)
			}
		}
		return
	}
	var outage protocol.Order
	if json.Unmarshal(command.Body, &outage) != nil || outage.Type != protocol.Extend {
		return
	}
	// One message extends every table, so a crash cannot leave some of them out.
	for _, key := range sortedKeys(c.tables) {
		c.enqueue(c.tables[key], queued{Command: command, slot: slot, ifAlarmed: true})
	}
	u.up = later(u.up, outage.Until)
	if u.outage != nil && !u.outage.Until.After(u.up) {
		u.outage = nil
	}
}

func (c *Core) runClock(now time.Time) {
	u := &c.uptime
	if len(c.alarms) == 0 {
		// With no clock running, an outage costs nobody anything. A write in flight may start one.
		u.up, u.outage = c.unhinderedUntil(now), nil
		return
	}
	if u.changed {
		u.changed = false
		c.weighEvidence(now)
	}
	if u.outage != nil && now.Sub(u.outagePostedAt) >= repostAfter {
		u.outagePostedAt = now
		c.post(clockKey, string(protocol.Extend), u.outage)
	}
	c.ring(now)
	interval := tickInterval
	if c.alarms.dueBy(now) != nil && !u.busAt.Before(u.tickSentAt) {
		interval = dueTickInterval
	}
	if now.Sub(u.tickSentAt) >= interval {
		u.tickSentAt = now.Round(0)
		c.post(clockKey, tickType, tick{c.config.Name, now, u.up})
	}
}

func (c *Core) weighEvidence(now time.Time) {
	u := &c.uptime
	evidence := c.unhinderedUntil(earlier(u.busAt, earlier(u.gatewayAt, u.projectorAt)))
	switch {
	case u.outage != nil || now.Sub(evidence) > freshFor:
	case evidence.Sub(u.up) > outageAfter:
		u.outage = &protocol.Order{Command: protocol.Command{Type: protocol.Extend}, From: u.up.UTC(), Until: evidence.UTC()}
		u.outagePostedAt = time.Time{}
	default:
		u.up = later(u.up, evidence)
	}
}

// unhinderedUntil is the time, or the start of the oldest write or load in flight if that is earlier.
func (c *Core) unhinderedUntil(at time.Time) time.Time {
	for t, since := range c.busy {
		if !t.awaitsArchive {
			at = earlier(at, since)
		}
	}
	return at
}

// ring puts wake-ups on the command stream, behind the moves that came in time.
func (c *Core) ring(now time.Time) {
	for t := c.alarms.dueBy(c.uptime.up); t != nil; t = c.alarms.dueBy(c.uptime.up) {
		// A table with work in hand sets its alarm again when it settles, and its fold is not to be seen.
		if c.isFree(t) && len(t.queue) == 0 && t.fold != nil {
			c.effects.Posts = append(c.effects.Posts, bus.Command{Key: t.key, System: true, Type: string(protocol.TimeOut), Body: t.fold.State.Wake()})
		}
		c.alarms.set(t, later(now, c.uptime.up).Add(repostAfter))
	}
}

func (c *Core) post(key decider.Key, commandType string, body any) {
	encoded, _ := json.Marshal(body)
	c.effects.Posts = append(c.effects.Posts, bus.Command{Key: key, System: true, Type: commandType, Body: encoded})
}

// NextAdvance is how long Advance may be left uncalled if nothing else happens.
func (c *Core) NextAdvance(now time.Time) time.Duration {
	if len(c.alarms) == 0 {
		return tickInterval
	}
	wait := min(c.alarms[0].alarmAt.Sub(now), c.uptime.tickSentAt.Add(tickInterval).Sub(now))
	return max(wait, dueTickInterval)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}
