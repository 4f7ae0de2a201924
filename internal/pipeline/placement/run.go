package placement

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/bus"
)

const (
	// The cluster is looked at so often, and must look the same and sound twice in a row before anything moves.
	lookInterval = 2 * time.Second
	// restInterval takes its place while the spread is even.
	restInterval = 5 * time.Second
	// After each failure in a row, the pause doubles up to this.
	maxFailurePause = 10 * time.Minute
	// A move is asked about at growing intervals. Nobody answers while its leader changes.
	firstPoll, lastPoll, pollTimeout = 50 * time.Millisecond, 2 * time.Second, 500 * time.Millisecond
	// A move that takes longer is an obstacle like any other, which the log names.
	movePatience = time.Minute
)

var errNoEffect = errors.New("the last move had no effect")

// Run keeps the spread even until ctx ends. It is a lease.Singleton, and stores nothing.
func Run(ctx context.Context, conn *bus.Conn) error {
	if conn.Replicas() == 1 {
		<-ctx.Done()
		return nil
	}
	b := &balancer{conn: conn}
	failurePause := lookInterval
	for pause := time.Duration(0); bus.Pause(ctx, pause); {
		even, err := b.look(ctx)
		switch {
		case err != nil && ctx.Err() == nil:
			conn.Logger().Warn("cannot spread the streams over the NATS nodes", "error", err, "next_try_in", failurePause.String())
			pause, failurePause = failurePause, min(2*failurePause, maxFailurePause)
		case even:
			pause, failurePause = restInterval, lookInterval
		default:
			pause = lookInterval
		}
	}
	return nil
}

type balancer struct {
	conn *bus.Conn
	// sound are the servers of the last look, if that found no obstacle.
	sound []bus.Server
	// said is the last news in the log, which is not repeated.
	said string
}

// look makes one move after another, for as long as nothing is in the way. An obstacle is no error.
func (b *balancer) look(ctx context.Context) (even bool, _ error) {
	before := b.sound
	b.sound = nil
	// Without a connection the list is empty.
	servers, _ := b.conn.Servers(ctx)
	if len(servers) <= b.conn.Replicas() {
		return true, nil
	}
	var last *Move
	for listedAt := time.Now(); ; {
		if time.Since(listedAt) > restInterval {
			servers, _ = b.conn.Servers(ctx)
			listedAt = time.Now()
		}
		layout, err := b.conn.Layout(ctx)
		if err == nil {
			err = Obstacle(servers, layout)
		}
		var move *Move
		if err == nil {
			// While a stream is pinned, NATS cannot replace a lost copy of it.
			if err := b.unpin(ctx, layout); err != nil {
				return false, err
			}
			move = Next(servers, layout)
			err = b.mayMake(ctx, move)
		}
		if err != nil {
			b.say("the streams stay where they are for now: " + err.Error())
			return false, nil
		}
		if b.sound = servers; !slices.Equal(servers, before) {
			return false, nil
		}
		switch {
		case move == nil && canMoveCopies(servers):
			b.say(fmt.Sprintf("the streams are spread evenly over %d NATS nodes", len(servers)))
			return true, nil
		case move == nil:
			b.say("only the streams' leaders can be spread: give each NATS node a tag of its own in server_tags, " + bus.NodeTagPrefix + "NAME")
			return true, nil
		case reflect.DeepEqual(move, last):
			return false, errNoEffect
		}
		b.conn.Logger().Info("moving streams", "streams", move.Streams, "nodes", move.Servers, "leader", move.Leader)
		if err := move.Make(ctx, b.conn, servers); err != nil {
			return false, err
		}
		b.sound, b.said, last = nil, "", move
	}
}

func (b *balancer) mayMake(ctx context.Context, move *Move) error {
	if move == nil {
		return nil
	}
	//nolint:gosec // A stream's size is far below 2^63.
	if usage := b.conn.Usage(); move.Bytes > 0 && usage.LimitBytes > 0 && usage.RoomBytes() < int64(move.Bytes) {
		return fmt.Errorf("storage has no room for one more copy of %s", move.Streams[0])
	}
	// A backup reads from the leaders.
	backingUp, err := b.conn.IsArchivingPaused(ctx)
	if backingUp && err == nil {
		return errors.New("a backup is being made")
	}
	return err
}

func (b *balancer) unpin(ctx context.Context, layout bus.Layout) error {
	var streams errgroup.Group
	for _, at := range layout.All() {
		if at.Pinned {
			streams.Go(func() error { return b.conn.Stream(at.Stream).Unpin(ctx) })
		}
	}
	return streams.Wait()
}

func (b *balancer) say(news string) {
	if news != b.said {
		b.said = news
		b.conn.Logger().Info(news)
	}
}

// Make returns once NATS has finished the move, or after movePatience. NATS then finishes it alone.
func (m *Move) Make(ctx context.Context, conn *bus.Conn, servers []bus.Server) error {
	var streams errgroup.Group
	for _, name := range m.Streams {
		streams.Go(func() (err error) {
			stream := conn.Stream(name)
			if m.Leader != "" {
				err = stream.HandLeadTo(ctx, m.Leader)
			} else {
				err = stream.MoveTo(ctx, m.Servers, servers)
			}
			if err != nil {
				return err
			}
			return awaitSettled(ctx, stream)
		})
	}
	return streams.Wait()
}

func awaitSettled(ctx context.Context, stream bus.Stream) error {
	for began := time.Now(); bus.Pause(ctx, min(firstPoll+time.Since(began)/10, lastPoll)); {
		asking, cancel := context.WithTimeout(ctx, pollTimeout+time.Since(began)/10)
		at, err := stream.Location(asking)
		cancel()
		if err == nil && at.Leader != "" && !at.Moving && len(at.Behind) == 0 || time.Since(began) > movePatience {
			return nil
		}
	}
	return ctx.Err()
}
