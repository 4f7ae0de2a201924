package broadcast

import (
	"bytes"
	"cmp"

	"hellapagos/internal/pipeline/connections"
)

// viewer is one reader's feed of a source. It remembers what it has sent.
type viewer struct {
	poller        *poller
	notify, leave func()
	link          int
	// epoch keeps from it the pictures that may hold a name that was erased before it came.
	epoch uint64

	game                string
	phases              int
	view, talk, channel []byte
}

// Deliver writes what is new in the order of cause and effect: moves, their outcome, talk, and then standings.
func (v *viewer) Deliver(events connections.Events) error {
	p := v.poller.latest.Load()
	if p.revokes(v.link) {
		return cmp.Or(events.Send("revoked", "", []byte("{}")), errBadLink)
	}
	if p.epoch < v.epoch {
		return nil
	}
	if v.game != "" && v.game == p.Ended.Game {
		if err := v.sendTable(events, &p.Ended); err != nil {
			return err
		}
	}
	if err := v.sendTable(events, &p.tablePicture); err != nil {
		return err
	}
	return sendChanged(events, "tournament", &v.channel, p.Channel)
}

func (v *viewer) Close() { v.leave() }

func (v *viewer) sendTable(events connections.Events, table *tablePicture) error {
	if table.Game != v.game {
		v.game, v.phases = table.Game, 0
	}
	for ; v.phases < len(table.Moves); v.phases++ {
		if err := events.Send("moves", "", table.Moves[v.phases]); err != nil {
			return err
		}
	}
	if err := sendChanged(events, "view", &v.view, table.View); err != nil {
		return err
	}
	return sendChanged(events, "talk", &v.talk, table.Talk)
}

func sendChanged(events connections.Events, name string, sent *[]byte, data []byte) error {
	if len(data) == 0 || bytes.Equal(*sent, data) {
		return nil
	}
	*sent = data
	return events.Send(name, "", data)
}
