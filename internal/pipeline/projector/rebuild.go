package projector

import (
	"cmp"
	"context"
	"errors"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/rpc"
)

// RebuildQuery has a partition's owner throw away all that it has folded, and start again from
// the log. It is answered before that begins, with the Status of the run that ends.
var RebuildQuery = rpc.Write[struct{}, Status]{Name: "rebuild"}

// StatusQuery is answered once a partition has caught up.
var StatusQuery = rpc.Read[struct{}, Status]{Name: "projection"}

// Status tells of one run of a partition.
type Status struct {
	Run string `json:"run"`
	// FromStart says that the run used no snapshot.
	FromStart bool `json:"from_start"`
	Records   int  `json:"records"`
	Live      int  `json:"live"`
	Parked    int  `json:"parked"`
}

var errRebuild = errors.New("an operator asked for a rebuild")

func (p *Partition) serveOperator(ctx context.Context) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	report := func(context.Context, struct{}) (status Status, _ error) {
		p.Locked(func() {
			status = p.status
			status.Live, status.Parked = p.ledger.Unfinished(), len(p.ledger.Parked)
		})
		return status, nil
	}
	rebuild := func(ctx context.Context, none struct{}) (Status, error) {
		defer end(errRebuild)
		return report(ctx, none)
	}
	err := rpc.Service{StatusQuery.By(report), RebuildQuery.By(rebuild)}.RunOwner(ctx, p.Bus, p.Number)
	return cmp.Or(err, context.Cause(ctx))
}

// forget runs once the subscribers have stopped, as they may save a last snapshot as they go.
func (p *Partition) forget(ctx context.Context) {
	for p.Bus.DropSnapshots(ctx) != nil {
		if !bus.Pause(ctx, reportPause) {
			break
		}
	}
}
