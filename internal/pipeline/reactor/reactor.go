package reactor

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
)

// clockSkew is how much earlier than a stored record one that follows it may claim to have been decided.
const clockSkew = 10 * time.Second

// task is a handler's work for one event. It is stored under PARTITION.SEQUENCE.ENTRY.EVENT.HANDLER.
type task struct {
	Handler   string          `json:"handler"`
	Log       decider.Key     `json:"log"`
	By        string          `json:"by,omitempty"`
	Type      string          `json:"type"`
	Event     json.RawMessage `json:"event"`
	At        time.Time       `json:"at"`
	Position  string          `json:"position"`
	Unawaited bool            `json:"unawaited,omitempty"`
}

type reactor struct {
	partition          *projector.Partition
	follower           *projector.Follower
	handlers           []Handler
	tasks, checkpoints vault.Bucket
	runner             *runner
}

// Run reacts for one partition until ctx ends.
func Run(ctx context.Context, partition *projector.Partition, handlers ...Handler) error {
	conn := partition.Bus
	r := &reactor{
		partition: partition, follower: partition.NewFollower(), handlers: handlers,
		tasks: vault.NewBucket(conn, "reactor-task"), checkpoints: vault.NewBucket(conn, "reactor-checkpoint"),
	}
	r.runner = newRunner(partition.Telemetry, r.tasks, handlers)
	defer r.runner.running.Wait()
	stop, err := rpc.Service{settleQuery.By(r.settle), catchUpQuery.By(r.catchUp)}.StartOwner(conn, partition.Number)
	if err != nil {
		return err
	}
	defer stop()
	for {
		err := r.follow(ctx)
		if !bus.Pause(ctx, firstRetry) {
			return nil
		}
		partition.Telemetry.ReactorFailures.WithLabelValues("follow").Inc()
		partition.Telemetry.Log.Warn("the reactor reads its checkpoint again", "partition", partition.Number, "error", err)
	}
}

func (r *reactor) follow(ctx context.Context) error {
	name := strconv.Itoa(r.partition.Number)
	// The checkpoint is read before the tasks, so that one which the last owner stores meanwhile is met again.
	saved, err := vault.Load[projector.Position](ctx, r.checkpoints, name)
	if err != nil {
		return err
	}
	holds, err := r.partition.Holds(ctx, saved)
	if err != nil {
		return err
	}
	var handledUntil time.Time
	if !holds {
		// The sequences have been given out again, so only the time tells what is new.
		handledUntil, saved = saved.At.Add(-clockSkew), projector.Position{}
	}
	err = r.tasks.Each(ctx, name+".>", 0, func(key string, data []byte, _ uint64) error {
		var unfinished task
		if err := json.Unmarshal(data, &unfinished); err != nil {
			return fmt.Errorf("the reactor's task %s is damaged", key)
		}
		r.runner.start(ctx, key, unfinished)
		return nil
	})
	if err != nil {
		return err
	}
	return r.follower.Run(ctx, saved.Seq, func(records []projector.Record, reached projector.Position) error {
		due, grown := map[string]task{}, map[decider.Key]bool{}
		for _, record := range records {
			grown[record.Key] = true
			if record.At.After(handledUntil) {
				r.addTasks(due, record)
			}
		}
		r.runner.noteGrown(grown)
		if len(due) == 0 && reached.Seq < saved.Seq+projector.CheckpointEvery {
			return nil
		}
		for key, t := range due {
			if err := putJSON(ctx, r.tasks, key, t); err != nil {
				return err
			}
			r.runner.start(ctx, key, t)
		}
		saved = reached
		return putJSON(ctx, r.checkpoints, name, reached)
	})
}

func (r *reactor) addTasks(due map[string]task, record projector.Record) {
	for i, entry := range record.Entries {
		for j, event := range entry.Events {
			for _, handler := range r.handlers {
				if handler.wants(event) {
					encoded, _ := json.Marshal(event) // It was read from JSON.
					key := fmt.Sprintf("%d.%d.%d.%d.%s", r.partition.Number, record.Seq, i, j, handler.name)
					due[key] = task{
						Handler: handler.name, Log: record.Key, By: entry.By, Type: handler.eventType, Event: encoded,
						At: record.At, Position: fmt.Sprintf("%012d.%05d.%05d", record.Seq, i, j), Unawaited: handler.unawaited,
					}
				}
			}
		}
	}
}

func putJSON(ctx context.Context, bucket vault.Bucket, key string, value any) error {
	data, _ := json.Marshal(value)
	return bucket.Put(ctx, key, data, 0)
}

var settleQuery = rpc.Read[decider.Key, struct{}]{Name: "reactor-settle"}

// Settle waits until all that follows from a log's events so far is done, or has been put off until later.
func Settle(ctx context.Context, conn *bus.Conn, log decider.Key) error {
	_, err := settleQuery.AskOwner(ctx, conn, conn.PartitionOf(log.ID), log)
	return err
}

func (r *reactor) settle(ctx context.Context, log decider.Key) (done struct{}, _ error) {
	if err := r.follower.CatchUp(ctx); err != nil {
		return done, err
	}
	return done, r.runner.await(ctx, log)
}

var catchUpQuery = rpc.Read[struct{}, struct{}]{Name: "reactor-catch-up"}

// CatchUp waits until the tasks of a log's events so far are stored. Its records may then leave the stream.
func CatchUp(ctx context.Context, conn *bus.Conn, log decider.Key) error {
	_, err := catchUpQuery.AskOwner(ctx, conn, conn.PartitionOf(log.ID), struct{}{})
	return err
}

func (r *reactor) catchUp(ctx context.Context, none struct{}) (struct{}, error) {
	return none, r.follower.CatchUp(ctx)
}
