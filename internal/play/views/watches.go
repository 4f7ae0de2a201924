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
	byGame map[string]*watch
	// allUntil covers the time that gateways need to tell a new owner what they follow.
	allUntil time.Time
	sweptAt  time.Time
}

type watch struct {
	until time.Time
	drawing
}

func newWatches() watches { return watches{byGame: map[string]*watch{}} }

func (w *watches) takeOver() { w.allUntil = time.Now().Add(3 * frames.WatchInterval) }

func (w *watches) renew(game string, now time.Time) {
	if w.byGame[game] == nil {
		w.byGame[game] = &watch{}
	}
	w.byGame[game].until = now.Add(watchFor)
}

// drawing gives one that is not kept, if no gateway is known to follow the table.
func (w *watches) drawing(game string) *drawing {
	if watched := w.byGame[game]; watched != nil {
		return &watched.drawing
	}
	return &drawing{}
}

func (w *watches) has(game string) bool {
	now := time.Now()
	if now.Sub(w.sweptAt) > watchFor {
		w.sweptAt = now
		maps.DeleteFunc(w.byGame, func(_ string, watched *watch) bool { return now.After(watched.until) })
	}
	return w.byGame[game] != nil || now.Before(w.allUntil)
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
