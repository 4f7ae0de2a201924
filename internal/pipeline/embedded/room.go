package embedded

import (
	"context"
	"fmt"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/filestore"
)

const (
	// spareBytes are held on the disk and given up when it fills, so that a prune can write.
	spareBytes     = 16 << 20
	probeBytes     = 1 << 20
	reopenInterval = time.Second
)

// Ready gives the cause while a write to disk has failed.
func (s *Server) Ready() error {
	if failure := s.running.Load().log.failedWrite.Load(); failure != nil {
		return fmt.Errorf("waiting for the disk to take writes again: %s", *failure)
	}
	return nil
}

// Usage measures the data folder against MaxBytes and against the disk, and gives the tighter.
func (s *Server) Usage(context.Context) (bus.Usage, error) {
	free, err := freeBytes(s.dir)
	if err != nil {
		return bus.Usage{}, err
	}
	used, err := s.usedBytes()
	if s.Ready() != nil {
		free, err = 0, nil
	}
	limit := max(1, used+free-spareBytes)
	if s.options.MaxBytes > 0 {
		limit = min(limit, s.options.MaxBytes)
	}
	return bus.Usage{UsedBytes: used, LimitBytes: limit}, err
}

// usedBytes leaves out deleted records in each stream's newest file. Nothing frees those but more
// writes, so counting them could keep a pruned store full for ever.
func (s *Server) usedBytes() (used int64, err error) {
	info, err := s.running.Load().Jsz(&server.JSzOptions{Accounts: true, Streams: true})
	if err != nil {
		return 0, err
	}
	for _, account := range info.AccountDetails {
		for _, stream := range account.Streams {
			files, err := filestore.MeasureStream(s.dir, stream.Name)
			if err != nil {
				return 0, err
			}
			used += max(int64(stream.State.Bytes), files.Bytes-files.NewestBytes)
		}
	}
	return used, nil
}

// keepWritable starts NATS again once the disk has room. After one failed write, NATS takes no more.
func (s *Server) keepWritable(ctx context.Context) {
	var spare spareRoom
	defer spare.release()
	for bus.Tick(ctx, reopenInterval) {
		free, err := freeBytes(s.dir)
		switch {
		case s.Ready() != nil || err == nil && free < spareBytes/2:
			spare.release()
		case free > 4*spareBytes:
			spare.hold(s.dir, spareBytes)
		}
		if s.Ready() == nil || probeWrite(s.dir, probeBytes) != nil {
			continue
		}
		s.log.Warn("opening the store again after a failed write")
		s.running.Load().stop()
		if err := s.open(false); err != nil {
			s.log.Error("the store did not open again", "error", err)
			bus.Pause(ctx, 10*reopenInterval)
		}
	}
}
