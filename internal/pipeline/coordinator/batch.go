package coordinator

import (
	"errors"
	"fmt"
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/protocol"
)

const (
	// recordCloseBytes is the size past which a record takes no further command.
	recordCloseBytes = 256 << 10
	// maxCommandsPerPlayer bounds the command IDs that one log remembers of one player.
	maxCommandsPerPlayer = 20_000
)

// batch is the commands that share one record, and their verdicts. A refusal waits for the
// record too, as it was judged on a state that is not stored yet.
type batch struct {
	taken    int
	verdicts []Verdict
	record   events.Record
	encoded  []byte
	trace    string
}

// decide folds a table's queued commands into its state. After an error the fold is unusable.
func (c *Core) decide(t *table, now time.Time) (*batch, error) {
	// The state must see the time exactly as a reader of the record will.
	now = now.Round(0).UTC()
	b := &batch{record: events.Record{Format: events.Format, Prior: t.fold.Records, At: now}}
	var writer events.RecordWriter
	for _, command := range t.queue {
		if writer.Len() > recordCloseBytes {
			break
		}
		b.taken++
		verdict, entry, err := c.judge(t.fold, command, now)
		if err != nil {
			return nil, fmt.Errorf("%s, a %.40s command: %w", t.key, command.Type, err)
		}
		if verdict != nil && !command.ifAlarmed {
			b.verdicts = append(b.verdicts, *verdict)
		}
		if entry != nil {
			if err := writer.Add(*entry); err != nil {
				return nil, err
			}
			b.record.Entries = append(b.record.Entries, *entry)
			b.record.BusSeq, b.record.BusTime = command.Seq, command.Time.UTC()
			b.trace = telemetry.JoinTraces(b.trace, command.Trace)
		}
	}
	if len(b.record.Entries) > 0 {
		b.encoded = writer.Finish(b.record)
		if len(b.encoded) > bus.MaxMessageBytes {
			return nil, fmt.Errorf("%s: a record of %d bytes cannot be stored", t.key, len(b.encoded))
		}
	}
	return b, nil
}

// judge gives a command's verdict, if it is to have one, and its entry, if it is to be stored.
func (c *Core) judge(fold *decider.Fold, command queued, now time.Time) (*Verdict, *events.Entry, error) {
	verdict := &Verdict{Command: command.Command, DecidedAt: now}
	if version, accepted := fold.Answers.To(command.By, command.ID); accepted {
		verdict.Version, verdict.Repeat = version, true
		return verdict, nil, nil
	}
	// What was judged before the last record stays as judged. The time is compared too, as a
	// command stream that lost its tail gives the same sequences out again.
	if command.Seq <= fold.BusSeq && !command.Time.After(fold.BusTime) {
		return nil, nil, nil
	}
	if command.ifAlarmed && (fold.Records == 0 || fold.State.Alarm().IsZero()) {
		return nil, nil, nil
	}
	if !command.Expires.IsZero() && command.Time.After(command.Expires) {
		verdict.Refusal = &protocol.Refusal{Code: protocol.Expired}
		return verdict, nil, nil
	}
	decided, err := c.ask(fold, command.Command, now)
	if refusal, refused := errors.AsType[*protocol.Refusal](err); refused {
		verdict.Refusal = refusal
		return verdict, nil, nil
	}
	var entry *events.Entry
	if err == nil && (len(decided) > 0 || command.ID != "" && fold.Version > 0) {
		entry = &events.Entry{ID: command.ID, By: command.By, Events: decided}
		if len(decided) > 0 {
			entry.Stage = command.Stage
		}
		err = fold.Accept(*entry, now)
	}
	verdict.Version, verdict.Stored = fold.Version, entry != nil
	return verdict, entry, err
}

func (c *Core) ask(fold *decider.Fold, command bus.Command, now time.Time) (decided []events.Event, err error) {
	defer decider.Contain(&err)
	if !command.System && fold.Answers.CountOf(command.By) >= maxCommandsPerPlayer {
		return nil, protocol.Refuse(protocol.Forbidden, "one player may send %d commands here", maxCommandsPerPlayer)
	}
	return fold.State.Decide(decider.Command{By: command.By, System: command.System, Body: command.Body, Now: now, Seed: c.config.Seed})
}
