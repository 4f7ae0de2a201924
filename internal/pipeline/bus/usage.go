package bus

import (
	"context"
	"time"

	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

const (
	// usagePoll is short, as a busy server fills tens of megabytes a second.
	usagePoll    = 250 * time.Millisecond
	usageTimeout = 2 * time.Second
	// usageLifetime outlasts an election in NATS, during which nothing can be measured. After it,
	// only NATS's own limit stands: an old measure must not hold play for good.
	usageLifetime = time.Minute
	// The room that is kept for running games, and within that for pruning, is a share of the limit, up to these.
	maxGamesReserve = 1 << 30
	maxPruneReserve = 256 << 20
)

var (
	errNearlyFull = protocol.Refuse(protocol.Unavailable,
		"this server's storage is nearly full, so it starts no new table or tournament until its operator frees space")
	errFull = protocol.Refuse(protocol.Unavailable,
		"this server's storage is full, so play is on hold until its operator frees space; no clock runs meanwhile")
	errUnmeasured = protocol.Refuse(protocol.Unavailable, "storage cannot be measured just now")
)

// Usage is how much of its storage the installation has filled. Each copy of a stream counts.
type Usage struct {
	UsedBytes int64 `json:"used"`
	// LimitBytes is 0 if no limit is known.
	LimitBytes int64 `json:"limit"`
	// WasFull is true if the measure before this one was full.
	WasFull bool `json:"was_full"`
}

// FreeBytes is what is left of the limit.
func (u Usage) FreeBytes() int64 { return u.LimitBytes - u.UsedBytes }

// RoomBytes is what is left for new tables and tournaments. It is below 0 once storage is nearly full.
func (u Usage) RoomBytes() int64 { return u.FreeBytes() - min(u.LimitBytes/5, maxGamesReserve) }

func (u Usage) pruneReserve() int64 { return min(u.LimitBytes/10, maxPruneReserve) }

// Pressure is how near the limit storage is.
type Pressure int

// The pressures.
const (
	Roomy Pressure = iota
	// NearlyFull keeps what is left for the games that have begun.
	NearlyFull
	// Full keeps what is left for pruning, which has to write before it can remove.
	Full
)

// Pressure stays Full until some more is free. Otherwise play would stop and go with each purge of commands.
func (u Usage) Pressure() Pressure {
	switch free := u.FreeBytes(); {
	case u.LimitBytes == 0:
		return Roomy
	case free < u.pruneReserve(), u.WasFull && free < u.pruneReserve()*3/2:
		return Full
	case u.RoomBytes() < 0:
		return NearlyFull
	default:
		return Roomy
	}
}

type measuredUsage struct {
	Usage
	at time.Time
}

// Usage is the latest that WatchUsage has measured, or zero.
func (c *Conn) Usage() Usage {
	usage, _ := c.latestUsage()
	return usage
}

func (c *Conn) latestUsage() (Usage, error) {
	if latest := c.usage.Load(); latest != nil {
		return latest.Usage, nil
	}
	return Usage{}, errUnmeasured
}

// RequireRoom is called before making a table or a tournament. It refuses near the limit.
func (c *Conn) RequireRoom() error {
	if c.Usage().Pressure() != Roomy {
		return errNearlyFull
	}
	return nil
}

// admitCommand holds back the clock's ticks too, so a full store counts as an outage.
func (c *Conn) admitCommand(command Command) error {
	if c.Usage().Pressure() == Full && !command.Essential {
		return errFull
	}
	return nil
}

// admitWrite gives sign-ups, erasures and chat half of the room that is kept for pruning.
func (s Stream) admitWrite() error {
	usage := s.conn.Usage()
	if (s.name == storeStream || s.name == chatStream) && usage.LimitBytes > 0 && usage.FreeBytes() < usage.pruneReserve()/2 {
		return errFull
	}
	return nil
}

// WatchUsage measures now and then until the connection closes. One that watches nothing, as an
// operator's, is refused nothing.
func (c *Conn) WatchUsage(measure func(context.Context) (Usage, error)) {
	c.measureUsage(measure)
	go func() {
		for !c.nc.IsClosed() {
			// Far from the limit there is time, and a large folder is slow to measure.
			pause := usagePoll
			switch usage := c.Usage(); {
			case usage.FreeBytes() > 10*maxGamesReserve:
				pause = 5 * usageTimeout
			case usage.LimitBytes == 0 || usage.FreeBytes() > 2*maxGamesReserve:
				pause = usageTimeout
			}
			time.Sleep(UntilTick(pause))
			c.measureUsage(measure)
		}
	}()
}

func (c *Conn) measureUsage(measure func(context.Context) (Usage, error)) {
	ctx, cancel := context.WithTimeout(context.Background(), usageTimeout)
	defer cancel()
	before := c.Usage()
	usage, err := measure(ctx)
	if err != nil {
		if latest := c.usage.Load(); latest != nil && time.Since(latest.at) > usageLifetime {
			c.usage.Store(nil)
		}
		return
	}
	usage.WasFull = usage.WasFull || before.Pressure() == Full
	c.usage.Store(&measuredUsage{usage, time.Now()})
	if usage.Pressure() == before.Pressure() {
		return
	}
	log := c.log.With("used_bytes", usage.UsedBytes, "limit_bytes", usage.LimitBytes)
	switch usage.Pressure() {
	case Roomy:
		log.Info("storage has room again")
	case NearlyFull:
		log.Warn("storage is nearly full: no new table or tournament starts; run hellapagos prune, or raise the limit")
	case Full:
		log.Error("storage is full: play is on hold; run hellapagos prune, or raise the limit")
	}
}

var usageQuery = rpc.Read[struct{}, Usage]{Name: "usage"}

// AccountUsage measures what the NATS account has filled of its limit.
func (c *Conn) AccountUsage(ctx context.Context) (Usage, error) {
	account, err := c.js.AccountInfo(ctx)
	if err != nil {
		return Usage{}, err
	}
	usage := Usage{UsedBytes: int64(account.Store), LimitBytes: max(account.Limits.MaxStore, 0)}
	for _, tier := range account.Tiers {
		usage.LimitBytes += max(tier.Limits.MaxStore, 0)
	}
	return usage, nil
}

// ShareUsage answers the gateways' AskUsage until the connection closes.
func (c *Conn) ShareUsage() error {
	_, err := rpc.Service{usageQuery.By(func(context.Context, struct{}) (Usage, error) { return c.latestUsage() })}.Start(c)
	return err
}

// AskUsage is the measure for a gateway, which has no access to JetStream.
func (c *Conn) AskUsage(ctx context.Context) (Usage, error) {
	return usageQuery.Ask(ctx, c, struct{}{})
}
