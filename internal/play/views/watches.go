package views

import (
	"context"
	"maps"
	"time"

	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/play/frames"
)

// watchFor lets a gateway miss a few of its beats.
const watchFor = 10 * frames.WatchInterval

// watches knows which tables a gateway follows. The rest, such as most of a tournament's bot
// tables, are never drawn.
type watches struct {
	until map[string]time.Time
	// allUntil covers the time that gateways need to tell a new owner what they follow.
	allUntil time.Time
	sweptAt  time.Time
}

func newWatches() watches { return watches{until: map[string]time.Time{}} }

func (w *watches) takeOver() { w.allUntil = time.Now().Add(3 * frames.WatchInterval) }

func (w *watches) renew(game string, now time.Time) { w.until[game] = now.Add(watchFor) }

func (w *watches) has(game string) bool {
	now := time.Now()
	if now.Sub(w.sweptAt) > watchFor {
		w.sweptAt = now
		maps.DeleteFunc(w.until, func(_ string, until time.Time) bool { return now.After(until) })
	}
	return now.Before(w.until[game]) || now.Before(w.allUntil)
}

func (m *Model) watch(_ context.Context, versions map[string]int) (ended []string, _ error) {
	m.partition.Locked(func() {
		now := time.Now()
		for game, version := range versions {
			fold := m.partition.Live(decider.GameKey(game))
			if fold == nil {
				ended = append(ended, game)
				continue
			}
			m.watches.renew(game, now)
			if fold.Version > version {
				m.publish(fold, "")
			}
		}
	})
	return ended, nil
}
