package follow

import (
	"bytes"
	"context"
	"encoding/json"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
)

const (
	// watchFor lets a gateway miss two of its watches.
	watchFor      = 3 * WatchInterval
	redrawTimeout = 5 * time.Second
)

// Draw gives a key's picture. It may give back the last one if nothing has changed. That is nil when a fresh one is needed.
type Draw[K Key, P any] func(ctx context.Context, key K, last *P) (*P, error)

// publisher draws the keys of one partition that are followed.
type publisher[K Key, P any] struct {
	topic Topic[K, P]
	conn  *bus.Conn
	draw  Draw[K, P]

	// mu also guards each drawing's until.
	mu       sync.Mutex
	drawings map[K]*drawing[P]
}

// drawing is the latest picture of one key.
type drawing[P any] struct {
	until time.Time

	// mu is held to draw, and guards the rest.
	mu      sync.Mutex
	picture *P
	encoded update
}

// Serve gives the endpoint at which gateways follow a partition's keys. The drawing stops when ctx ends.
func (t Topic[K, P]) Serve(ctx context.Context, conn *bus.Conn, draw Draw[K, P]) rpc.Endpoint {
	p := &publisher[K, P]{topic: t, conn: conn, draw: draw, drawings: map[K]*drawing[P]{}}
	return t.watches().By(func(asking context.Context, w watch[K]) (update, error) {
		return p.answer(asking, w, p.renew(ctx, w.Key))
	})
}

func (p *publisher[K, P]) renew(ctx context.Context, key K) *drawing[P] {
	p.mu.Lock()
	defer p.mu.Unlock()
	d := p.drawings[key]
	if d == nil {
		d = &drawing[P]{encoded: update{Stamp: stamp{Run: ids.New()}}}
		p.drawings[key] = d
		go p.keepDrawing(ctx, key, d)
	}
	d.until = time.Now().Add(watchFor)
	return d
}

func (p *publisher[K, P]) answer(ctx context.Context, w watch[K], d *drawing[P]) (_ update, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if w.Has == (stamp{}) || d.picture == nil {
		err = p.redraw(ctx, w.Key, d, nil)
	}
	if w.Has == d.encoded.Stamp {
		return update{Stamp: w.Has}, err
	}
	return d.encoded, err
}

func (p *publisher[K, P]) keepDrawing(ctx context.Context, key K, d *drawing[P]) {
	for bus.Tick(ctx, p.topic.Interval) && !p.dropIfUnwatched(key, d) {
		redrawing, cancel := context.WithTimeout(ctx, redrawTimeout)
		d.mu.Lock()
		// A key that was refused is drawn again only when it is asked for.
		if d.picture != nil {
			_ = p.redraw(redrawing, key, d, d.picture) // Through an outage, readers keep the picture that they have.
		}
		d.mu.Unlock()
		cancel()
	}
}

func (p *publisher[K, P]) dropIfUnwatched(key K, d *drawing[P]) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	unwatched := time.Now().After(d.until)
	if unwatched {
		delete(p.drawings, key)
	}
	return unwatched
}

// redraw needs the drawing's lock.
func (p *publisher[K, P]) redraw(ctx context.Context, key K, d *drawing[P], last *P) (err error) {
	defer decider.Contain(&err)
	picture, err := p.draw(ctx, key, last)
	if err != nil || picture == last {
		return err
	}
	encoded, err := json.Marshal(picture)
	if err != nil {
		return err
	}
	d.picture = picture
	if !bytes.Equal(encoded, d.encoded.Picture) {
		d.encoded.Stamp.Number++
		d.encoded.Picture = encoded
		_ = p.topic.pushes().Publish(p.conn, subjectOf(key), d.encoded) // The next watch repairs a loss.
	}
	return nil
}
