package operator

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"hellapagos/internal/app"
	"hellapagos/internal/app/standalone"
	"hellapagos/internal/ops/storage"
	"hellapagos/internal/pipeline/filestore"
)

// Check is the command that reads everything stored.
type Check struct {
	Installation
}

// Run prints a line for each fault, and fails if there is one.
func (c *Check) Run(ctx context.Context, console Console) error {
	faults, err := c.checkFiles(ctx)
	records := 0
	// NATS must not be started on damaged files, as it would cut them.
	if err == nil && len(faults) == 0 {
		err = using(ctx, c.Open, func(p *app.Process) error {
			checked, err := storage.Check(ctx, p.Bus, app.Kinds())
			records, faults = checked.Records, checked.Faults
			return err
		})
	}
	slices.Sort(faults)
	for _, fault := range faults {
		console.say("%s", fault)
	}
	switch {
	case err != nil:
		return err
	case len(faults) > 0:
		return standalone.ErrDamaged
	}
	console.say("Read %d records. Nothing is damaged or missing.", records)
	return nil
}

func (in Installation) checkFiles(ctx context.Context) (faults []string, err error) {
	if in.Data == "" {
		return nil, nil
	}
	return standalone.CheckFiles(ctx, in.Data)
}

// HealNode is the command that runs before a cluster's NATS node starts.
type HealNode struct {
	Store string `arg:"" help:"The store_dir of a stopped NATS node."`
}

// Run moves each damaged stream aside, so that the node fetches it whole from the others. It fails if
// they may not have one, as NATS would then cut the only copy short.
func (c *HealNode) Run(console Console) error {
	report, err := filestore.InspectNode(c.Store, false)
	if err != nil {
		return fmt.Errorf("check the node's store: %w", err)
	}
	for _, unread := range report.Unread {
		console.say("%s, so it was not checked.", unread)
	}
	for _, damage := range report.Disposable {
		console.say("%s. It holds nothing that lasts, and is left to NATS.", damage)
	}
	for _, damage := range report.Irreplaceable {
		console.say("%s. No other node is known to hold it.", damage)
	}
	if len(report.Irreplaceable) > 0 {
		return errors.New("a damaged stream may have only this one copy, so nothing was moved; " +
			"copy the store before NATS opens it, and restore a backup")
	}
	keep := filestore.NewKeepFolder(c.Store)
	for _, damage := range report.Replicated {
		if err := damage.SetAside(keep); err != nil {
			return err
		}
		console.say("%s. It is kept in %s, and the node will fetch it from the others.", damage, filepath.Join(keep, damage.Stream))
	}
	console.say("Damaged streams: %d.", len(report.Replicated)+len(report.Disposable))
	return nil
}
