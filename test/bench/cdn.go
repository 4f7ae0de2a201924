//go:build linux

package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
	"hellapagos/test/nginx"
	"hellapagos/test/ports"
)

const (
	// pagesPoll is how long a page waits after an answer before it asks again.
	pagesPoll = 1500 * time.Millisecond
	// Viewers share connections to the cache, as there are too few files for one each.
	cacheConnections = 50
	// phaseLength is no multiple of the cache's 2 s, so that the phases begin all over that period.
	phaseLength   = 4400 * time.Millisecond
	phasesWatched = 5
	maxViewers    = 200_000
)

// behindACache has viewers poll one channel through the manual's nginx, while its table plays some phases.
func (b *bench) behindACache(ctx context.Context) ([]row, error) {
	if b.viewers < cacheConnections || b.viewers > maxViewers {
		return nil, fmt.Errorf("-viewers is from %d to %d", cacheConnections, maxViewers)
	}
	s, err := b.serve(ctx, "always")
	if err != nil {
		return nil, err
	}
	defer s.stop()
	path, game, err := s.openChannel(ctx)
	if err != nil {
		return nil, err
	}
	cache, err := b.startCache(ctx, s.url)
	if err != nil {
		return nil, err
	}
	defer cache.stop()

	began := time.Now()
	watching, stop := context.WithCancel(ctx)
	defer stop()
	group, watching := errgroup.WithContext(watching)
	lines := make([]*sharedConnection, cacheConnections)
	for i := range lines {
		lines[i] = &sharedConnection{path: path}
		for number := i; number < b.viewers; number += cacheConnections {
			lines[i].viewers = append(lines[i].viewers, &viewer{dueAt: began.Add(pagesPoll * time.Duration(number) / time.Duration(b.viewers))})
		}
		group.Go(func() error { return lines[i].poll(watching, cache.address) })
	}
	phasesBegan := map[int]time.Time{}
	for step := 2; step < 2+phasesWatched && err == nil && bus.Pause(watching, phaseLength); step++ {
		phasesBegan[step], err = s.closePhase(ctx, game)
	}
	bus.Pause(watching, 2*phaseLength)
	stop()
	if err = errors.Join(err, group.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	return b.judgeCache(cache, lines, phasesBegan, time.Since(began))
}

func (b *bench) judgeCache(cache *cdn, lines []*sharedConnection, phasesBegan map[int]time.Time, took time.Duration) ([]row, error) {
	var delays latencies
	var answers int
	for _, line := range lines {
		answers += line.answers
		for _, v := range line.viewers {
			for step, began := range phasesBegan {
				if step >= len(v.seenAt) {
					return nil, fmt.Errorf("a viewer never saw step %d", step)
				}
				delays = append(delays, v.seenAt[step].Sub(began))
			}
		}
	}
	cache.mu.Lock()
	defer cache.mu.Unlock()
	total, busiest := 0, 0
	for _, count := range cache.reached {
		total, busiest = total+count, max(busiest, count)
	}
	slowest := slices.Max(delays)
	offered := fmt.Sprintf("%.0f requests/s were answered, of %.0f at the pages' pace", float64(answers)/took.Seconds(), float64(b.viewers)/pagesPoll.Seconds())
	return []row{{
		what: fmt.Sprintf("%d viewers of one channel behind nginx: requests that reach us", b.viewers),
		ours: fmt.Sprintf("%.2f a second, and %d in the busiest", float64(total)/took.Seconds(), busiest), beside: offered,
		target: "at most 3 a second", holds: verdict(busiest <= 3),
	}, {
		what: "a phase is seen by those viewers", ours: fmt.Sprintf("%s, at most %d ms", delays, slowest.Milliseconds()),
		target: "within 4 s", holds: verdict(slowest <= 4*time.Second),
	}}, nil
}

// openChannel starts a tournament of one table, and gives its channel's path and its game.
func (s *site) openChannel(ctx context.Context) (path, game string, err error) {
	if err := s.signUp(ctx, seatsPerTable); err != nil {
		return "", "", err
	}
	var cup struct{ ID string }
	plan := map[string]any{"name": "Cup", "table_size": seatsPerTable, "preset": settings.Preset, "options": settings.Options, "timers": settings.Timers}
	err = s.call(ctx, http.MethodPost, "/v1/tournaments", s.tokens[0], plan, &cup)
	root := "/v1/tournaments/" + cup.ID
	for _, token := range s.tokens {
		err = errors.Join(err, s.call(ctx, http.MethodPost, root+"/commands", token, map[string]string{"type": "join"}, nil))
	}
	err = errors.Join(err, s.call(ctx, http.MethodPost, root+"/commands", s.tokens[0], map[string]string{"type": "start"}, nil))
	var channel struct{ View protocol.View }
	for err == nil && channel.View.Game == "" && bus.Pause(ctx, 100*time.Millisecond) {
		err = s.call(ctx, http.MethodGet, root+"/channel", "", nil, &channel)
	}
	return root + "/channel", channel.View.Game, err
}

// closePhase has everyone make a quiet move, and says when the last one was sent.
func (s *site) closePhase(ctx context.Context, game string) (sentAt time.Time, _ error) {
	var view protocol.View
	if err := s.call(ctx, http.MethodGet, "/v1/games/"+game, "", nil, &view); err != nil {
		return sentAt, err
	}
	command := protocol.Command{Type: protocol.CommandType(view.Phase), Step: &view.Step}
	if view.Phase == protocol.PhaseChoose {
		command.Actions = []protocol.Action{protocol.ActionWater}
	}
	for _, token := range s.tokens {
		sentAt = time.Now()
		if err := s.call(ctx, http.MethodPost, "/v1/games/"+game+"/commands", token, command, nil); err != nil {
			return sentAt, err
		}
	}
	return sentAt, nil
}

// cdn is an nginx, and a count of the requests that it passes on.
type cdn struct {
	address string
	stop    func()
	mu      sync.Mutex
	// reached goes by the Unix second.
	reached map[int64]int
}

func (b *bench) startCache(ctx context.Context, upstream string) (*cdn, error) {
	origin, err := url.Parse(upstream)
	if err != nil {
		return nil, err
	}
	c := &cdn{reached: map[int64]int{}}
	if c.address, err = ports.Reserve(); err != nil {
		return nil, err
	}
	counter := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.reached[time.Now().Unix()]++
		r.SetURL(origin)
	}})
	servers, err := nginx.ManualsCache(".", c.address, counter.URL)
	// One connection stands for a thousand viewers' own, so it must outlast nginx's limit on requests.
	process, unwritten := nginx.Command(ctx, b.scratch, "keepalive_requests 100000000;\n"+servers)
	process.Stderr = os.Stderr
	if err = errors.Join(err, unwritten); err == nil {
		err = process.Start()
	}
	if err != nil {
		counter.Close()
		return nil, err
	}
	c.stop = func() {
		_ = process.Process.Kill()
		_ = process.Wait()
		counter.Close()
	}
	starting, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	if err := awaitListener(starting, c.address); err != nil {
		c.stop()
		return nil, err
	}
	return c, nil
}

// viewer polls as a page in a browser does: it names the document that it has.
type viewer struct {
	dueAt time.Time
	etag  string
	// seenAt is when it first had each step, or a later one.
	seenAt []time.Time
}

// sharedConnection carries the requests of many viewers. Those that are due together go in one write.
type sharedConnection struct {
	path string
	// viewers are in the order in which they are due.
	viewers []*viewer
	answers int
}

func (c *sharedConnection) poll(ctx context.Context, address string) error {
	const mostAtOnce = 100
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	replies := bufio.NewReaderSize(conn, 64<<10)
	for bus.Pause(ctx, max(time.Until(c.viewers[0].dueAt), 10*time.Millisecond)) {
		var requests []byte
		due := 0
		for ; due < min(len(c.viewers), mostAtOnce) && time.Now().After(c.viewers[due].dueAt); due++ {
			requests = fmt.Appendf(requests, "GET %s HTTP/1.1\r\nHost: watch\r\nIf-None-Match: %q\r\n\r\n", c.path, c.viewers[due].etag)
		}
		_ = conn.SetDeadline(time.Now().Add(30 * time.Second))
		if _, err := conn.Write(requests); err != nil {
			return err
		}
		for _, v := range c.viewers[:due] {
			if err := v.read(replies); err != nil {
				return err
			}
		}
		c.answers += due
		c.viewers = append(c.viewers[due:], c.viewers[:due]...)
	}
	return nil
}

// read takes one reply. It does without net/http, which would cost more than nginx does.
func (v *viewer) read(replies *bufio.Reader) error {
	status, err := replies.ReadSlice('\n')
	if err != nil {
		return err
	}
	changed := bytes.HasPrefix(status, []byte("HTTP/1.1 200"))
	if !changed && !bytes.HasPrefix(status, []byte("HTTP/1.1 304")) {
		return fmt.Errorf("the cache answered %s", bytes.TrimSpace(status))
	}
	var body []byte
	for {
		line, err := replies.ReadSlice('\n')
		if err != nil {
			return err
		}
		name, value, isHeader := bytes.Cut(line, []byte(": "))
		if !isHeader {
			break
		}
		if changed && bytes.EqualFold(name, []byte("ETag")) {
			v.etag = string(bytes.Trim(value, "\"\r\n"))
		}
		if changed && bytes.EqualFold(name, []byte("Content-Length")) {
			body = make([]byte, numberAfter(line, ": "))
		}
	}
	if _, err := io.ReadFull(replies, body); err != nil {
		return err
	}
	now := time.Now()
	for changed && len(v.seenAt) <= numberAfter(body, `"step":`) {
		v.seenAt = append(v.seenAt, now)
	}
	v.dueAt = now.Add(pagesPoll)
	return nil
}
