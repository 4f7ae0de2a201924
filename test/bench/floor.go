//go:build linux

package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/embedded"
)

const (
	floorPartitions = 16
	floorGames      = 320
	floorWarmUp     = time.Second
)

var floorCommand, floorRecord, floorView = make([]byte, 145), make([]byte, 300), make([]byte, 880)

// floor is the pipeline with no rules, JSON or sockets. Each game has one move under way: a
// command, then a record at the expected sequence, then a view, which sets off the next command.
type floor struct {
	conn    *nats.Conn
	js      jetstream.JetStream
	fail    context.CancelCauseFunc
	lastSeq [floorGames]atomic.Uint64
	moves   atomic.Int64
}

// embeddedFloor runs the floor on a NATS server in this process, with an fsync for each record.
func (b *bench) embeddedFloor(ctx context.Context) (cost, error) {
	data, err := os.MkdirTemp(b.scratch, "floor")
	if err != nil {
		return cost{}, err
	}
	server, err := embedded.Start(data, embedded.Options{SyncAlways: true}, slog.New(slog.DiscardHandler))
	if err != nil {
		return cost{}, err
	}
	defer server.Close()
	conn, err := nats.Connect("", nats.InProcessServer(server))
	if err != nil {
		return cost{}, err
	}
	return runFloor(ctx, conn, 1, nil, b.measure)
}

func (b *bench) clusteredFloor(ctx context.Context) (cost, error) {
	cluster, urls, err := b.startCluster(ctx, 3)
	if err != nil {
		return cost{}, err
	}
	defer cluster.stop()
	conn, err := nats.Connect(urls)
	if err != nil {
		return cost{}, err
	}
	return runFloor(ctx, conn, len(cluster), cluster, b.measure)
}

// runFloor closes conn. It counts this process's CPU time, and the cluster's.
func runFloor(ctx context.Context, conn *nats.Conn, replicas int, cluster processes, length time.Duration) (cost, error) {
	defer conn.Close()
	f := &floor{conn: conn}
	ctx, f.fail = context.WithCancelCause(ctx)
	defer f.fail(nil)
	if err := f.start(ctx, replicas); err != nil {
		return cost{}, err
	}
	cpu := func() time.Duration { return cpuOf(os.Getpid()) + cluster.cpu() }
	bus.Pause(ctx, floorWarmUp)
	began, moves, spent := time.Now(), f.moves.Load(), cpu()
	bus.Pause(ctx, length)
	return cost{moves: int(f.moves.Load() - moves), elapsed: time.Since(began), cpu: cpu() - spent}, context.Cause(ctx)
}

func (f *floor) start(ctx context.Context, replicas int) (err error) {
	f.js, err = jetstream.New(f.conn, jetstream.WithPublishAsyncErrHandler(func(_ jetstream.JetStream, _ *nats.Msg, err error) { f.fail(err) }))
	if err != nil {
		return err
	}
	err = inParallel(floorPartitions, func(partition int) error {
		if err := f.follow(ctx, "cmd", partition, replicas, f.decide); err != nil {
			return err
		}
		return f.follow(ctx, "evt", partition, replicas, f.project)
	})
	if err != nil {
		return err
	}
	_, err = f.conn.Subscribe("view.>", func(view *nats.Msg) {
		f.moves.Add(1)
		f.command(gameOf(view.Subject))
	})
	for game := range floorGames {
		f.command(game)
	}
	return err
}

// follow makes a stream and its reader as the bus does, which spares commands the fsync.
func (f *floor) follow(ctx context.Context, kind string, partition, replicas int, visit func(jetstream.Msg)) error {
	config := jetstream.StreamConfig{
		Name: fmt.Sprint(kind, partition), Subjects: []string{fmt.Sprintf("%s.%d.*", kind, partition)}, Replicas: replicas,
	}
	if kind == "cmd" && replicas == 1 {
		config.PersistMode = jetstream.AsyncPersistMode
	}
	// A new cluster answers only once it has elected its leaders.
	for bus.Pause(ctx, 100*time.Millisecond) {
		attempt, cancel := context.WithTimeout(ctx, time.Second)
		var reader jetstream.Consumer
		stream, err := f.js.CreateStream(attempt, config)
		if err == nil {
			reader, err = stream.CreateConsumer(attempt, jetstream.ConsumerConfig{AckPolicy: jetstream.AckNonePolicy, Replicas: 1, MemoryStorage: true})
		}
		if cancel(); err == nil {
			_, err = reader.Consume(visit)
			return err
		}
	}
	return context.Cause(ctx)
}

func floorSubject(kind string, game int) string {
	return kind + "." + strconv.Itoa(game%floorPartitions) + "." + strconv.Itoa(game)
}

func gameOf(subject string) int {
	game, _ := strconv.Atoi(subject[strings.LastIndexByte(subject, '.')+1:])
	return game
}

func (f *floor) check(_ jetstream.PubAckFuture, err error) {
	if err != nil {
		f.fail(err)
	}
}

func (f *floor) command(game int) {
	f.check(f.js.PublishAsync(floorSubject("cmd", game), floorCommand))
}

func (f *floor) decide(command jetstream.Msg) {
	game := gameOf(command.Subject())
	f.check(f.js.PublishAsync(floorSubject("evt", game), floorRecord, jetstream.WithExpectLastSequencePerSubject(f.lastSeq[game].Load())))
}

func (f *floor) project(record jetstream.Msg) {
	meta, err := record.Metadata()
	if game := gameOf(record.Subject()); err == nil {
		f.lastSeq[game].Store(meta.Sequence.Stream)
		err = f.conn.Publish(floorSubject("view", game), floorView)
	}
	f.check(nil, err)
}
