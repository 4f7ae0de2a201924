package vault

import (
	"context"
	"encoding/json"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

const (
	// A command has stageLifetime to reach its stream, and timePerValue more for each value.
	stageLifetime = 10 * time.Second
	timePerValue  = 20 * time.Millisecond
	writesAtOnce  = 16
)

// Stage is the values that belong to one attempt at a command. They stay if its log accepts it, and
// are swept otherwise. Each key must hold the stage's ID, so that no two attempts share one.
type Stage struct {
	ID     string
	values []Value
}

// NewStage stores nothing yet.
func NewStage() *Stage { return &Stage{ID: ids.New()} }

// Add has a value stored before the command is sent.
func (s *Stage) Add(value Value) { s.values = append(s.values, value) }

// staged tells the sweeper of a stage. It is stored first, so that no value exists without it.
type staged struct {
	Log      decider.Key `json:"log"`
	Subjects []string    `json:"subjects"`
	Expires  time.Time   `json:"expires"`
}

func stages(conn *bus.Conn) Bucket { return NewBucket(conn, "staged") }

// Send stores the values, and then sends the command as bus.Conn.Send does.
func (s *Stage) Send(ctx context.Context, conn *bus.Conn, command bus.Command) (int, error) {
	if len(s.values) > 0 {
		command.Stage, command.Expires = s.ID, time.Now().Add(stageLifetime+time.Duration(len(s.values))*timePerValue)
		if err := s.store(ctx, conn, command); err != nil {
			return 0, err
		}
	}
	version, err := conn.Send(ctx, command)
	if protocol.CodeOf(err) == protocol.Expired {
		err = protocol.Refuse(protocol.Unavailable, "the command was too long on its way, and had no effect; send it again")
	}
	return version, err
}

func (s *Stage) store(ctx context.Context, conn *bus.Conn, command bus.Command) error {
	ctx, cancel := context.WithDeadline(ctx, command.Expires)
	defer cancel()
	note := staged{Log: command.Key, Expires: command.Expires}
	for _, value := range s.values {
		note.Subjects = append(note.Subjects, value.write.Subject)
	}
	data, _ := json.Marshal(note)
	if err := stages(conn).Put(ctx, s.ID, data, 0); err != nil {
		return err
	}
	writes, ctx := errgroup.WithContext(ctx)
	writes.SetLimit(writesAtOnce)
	for _, value := range s.values {
		writes.Go(func() error { return store(ctx, conn.Store(), value) })
	}
	return writes.Wait()
}
