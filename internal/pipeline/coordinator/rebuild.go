package coordinator

import (
	"context"
	"strconv"

	"hellapagos/internal/pipeline/ledger"
)

// awaitRebuild ends the partition after a rebuild: its folds came from the snapshot that was thrown away.
func (p *Partition) awaitRebuild(ctx context.Context) error {
	ctx, end := context.WithCancel(ctx)
	defer end()
	stop, err := ledger.RebuiltTopic.Subscribe(p.Bus, strconv.Itoa(p.Number), func(struct{}) { end() })
	if err != nil {
		return err
	}
	defer stop()
	<-ctx.Done()
	return ctx.Err()
}
