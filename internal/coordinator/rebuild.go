package coordinator

import (
	"context"
	"errors"
	"strconv"

	"hellapagos/internal/ledger"
)

// awaitRebuild ends the partition after a rebuild: its folds came from the snapshot that was thrown away.
func (p *Partition) awaitRebuild(ctx context.Context) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	stop, err := ledger.RebuiltTopic.Subscribe(p.Bus, strconv.Itoa(p.Number), func(struct{}) { end(errors.New("it has been rebuilt")) })
	if err != nil {
		return err
	}
	defer stop()
	<-ctx.Done()
	return context.Cause(ctx)
}
