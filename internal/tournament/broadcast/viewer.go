package broadcast

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"hellapagos/internal/pipeline/connections"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/tournament/follow"
)

// busyPace is how long a gateway that has little time takes to tell a public channel's viewers.
const busyPace = 2 * time.Second

const largeAudience = 1000

type hub = follow.Hub[source, picture, *viewer]

func newHub(gw *gateway.Gateway) *hub {
	return &hub{
		Gateway: gw, Topic: pictures,
		Pace: func(src source, told, latest *picture, viewers int) time.Duration {
			// In a crowd, who has moved and the standings can wait, but not a new phase. A caster's feed never waits.
			switch {
			case src.Delayed:
				return 0
			case gw.Overloaded():
				return busyPace
			case told.Still == latest.Still && (gw.Crowded() || viewers >= largeAudience):
				return busyPace
			}
			return 0
		},
		Tell: func(_ context.Context, _ source, latest *picture, viewers []*viewer) {
			for _, v := range viewers {
				if v.picture.Swap(latest) != latest {
					v.notify()
				}
			}
		},
	}
}

// viewer is one reader's feed of a source. It remembers what it has sent.
type viewer struct {
	picture       atomic.Pointer[picture]
	notify, leave func()
	// link is 0 for a source that needs none.
	link int

	game, still         string
	phases              int
	view, talk, channel []byte
}

func (r routes) open(ctx context.Context, src source, link int, notify func()) (_ connections.Feed, err error) {
	v := &viewer{link: link, notify: notify}
	v.leave, err = r.hub.Join(ctx, src, v)
	return v, err
}

// Deliver writes what is new in the order of cause and effect: moves, their outcome, talk, and then standings.
func (v *viewer) Deliver(events connections.Events) error {
	p := v.picture.Load()
	if p == nil {
		return nil
	}
	if p.revokes(v.link) {
		return cmp.Or(events.Send("revoked", "", []byte("{}")), errBadLink)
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

func (*viewer) Eager() bool { return false }

// revokes is false for a link that was made after the picture, and for 0, which is no link.
func (p *picture) revokes(link int) bool {
	return link > 0 && link <= p.Issued && !slices.Contains(p.Valid, link)
}

func (v *viewer) sendTable(events connections.Events, table *tablePicture) error {
	if table.Game != v.game {
		v.game, v.phases = table.Game, 0
	}
	for ; v.phases < len(table.Moves); v.phases++ {
		if err := events.Send("moves", "", table.Moves[v.phases]); err != nil {
			return err
		}
	}
	if err := v.sendView(events, table); err != nil {
		return err
	}
	return sendChanged(events, "talk", &v.talk, table.Talk)
}

func (v *viewer) sendView(events connections.Events, table *tablePicture) error {
	if len(table.View) == 0 || bytes.Equal(v.view, table.View) {
		return nil
	}
	onlyMoved := v.still == table.Still
	v.view, v.still = table.View, table.Still
	if onlyMoved && events.Moved {
		return events.Send("moved", "", table.Moved)
	}
	return events.Send("view", "", table.View)
}

func sendChanged(events connections.Events, name string, sent *[]byte, data []byte) error {
	if len(data) == 0 || bytes.Equal(*sent, data) {
		return nil
	}
	*sent = data
	return events.Send(name, "", data)
}
