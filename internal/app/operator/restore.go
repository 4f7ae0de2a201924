package operator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"hellapagos/internal/app"
	"hellapagos/internal/app/standalone"
	"hellapagos/internal/events"
	"hellapagos/internal/ops/revocation"
	"hellapagos/internal/ops/storage"
	"hellapagos/internal/pipeline/archive"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/embedded"
	"hellapagos/internal/pipeline/filestore"
	"hellapagos/internal/pipeline/place"
)

// Restore is the command that fills an empty installation from a backup.
type Restore struct {
	File        string `arg:"" help:"A backup: a file, or s3://bucket/prefix/NAME.zip."`
	Revocations string `placeholder:"PLACE" help:"The --backup-to of the old site, which has its erasures, bans and sign-outs, and the copies of its archived logs. By default, the place that holds the file."`
	Installation
}

// Run reads the backup and the list before it changes anything.
func (c *Restore) Run(ctx context.Context, console Console) error {
	holder, name, err := place.Holding(c.File)
	if err != nil {
		return err
	}
	backup, err := storage.OpenBackup(ctx, holder, name)
	if err != nil {
		return err
	}
	defer backup.Close()
	list := revocation.List{Place: holder, Site: backup.Site}
	if c.Revocations != "" {
		if list.Place, err = place.At(c.Revocations); err != nil {
			return fmt.Errorf("--revocations: %w", err)
		}
	}
	revoked, listed, err := list.Since(ctx, backup.TakenAt)
	if err != nil {
		return err
	}
	if !listed && c.Revocations != "" {
		return fmt.Errorf("--revocations: %s; without the flag, a restore revives whoever was erased, banned or signed out since", whyNo(list))
	}
	if c.Data == "" {
		c.Archive = cmp.Or(c.Archive, backup.Archive)
	}
	if c.Data == "" && c.Archive == "" && len(backup.Archived) > 0 {
		return errors.New("this backup has archived logs: give the cluster's --archive, to put them there")
	}
	return using(ctx, c.openBare, func(p *app.Process) error {
		files, err := c.openArchive(p)
		if err != nil {
			return err
		}
		files.IgnoreRemembered()
		refill := func() error { return refillArchive(ctx, console, files, backup, list.Place) }
		if err := c.fill(ctx, p, backup, refill, revoked); err != nil {
			return err
		}
		console.say("Restored the backup of %s.", backup.TakenAt.Format(time.RFC3339))
		if c.Data == "" || backup.TokenKeys == "" {
			console.note("Start with the old installation's --token-key, or its players are signed out.")
		}
		if listed {
			console.say("Applied the revocations that %s lists since.", list.Place)
		} else {
			console.note("No revocation was applied: %s. Whoever was erased, banned or signed out since the backup is back, and revoked "+
				"tokens, links and codes work again. If you have the list, restore into an empty installation with --revocations.", whyNo(list))
		}
		return nil
	})
}

func whyNo(list revocation.List) string {
	if list.Site == "" {
		return "this backup is from before its site ran with --backup-to, so there is no list of revocations for it"
	}
	return fmt.Sprintf("there is no list of revocations in %s for this backup's site, %s", list.Place, list.Site)
}

// fill ends the restore last, so nothing starts on one that was cut short.
func (c *Restore) fill(ctx context.Context, p *app.Process, backup *storage.BackupFile, refill func() error, revoked []revocation.Entry) error {
	replicas := c.ReplicasOn(p.Bus)
	err := backup.Restore(ctx, p.Bus, replicas)
	if c.Data != "" && !errors.Is(err, bus.ErrNotEmpty) {
		// They tell of the unused streams that were there.
		err = errors.Join(err, filestore.ForgetMarks(c.Data))
	}
	if err != nil {
		return err
	}
	if c.Data != "" && backup.TokenKeys != "" {
		if err := standalone.WriteTokenKeys(c.Data, backup.TokenKeys); err != nil {
			return err
		}
	}
	if err := refill(); err != nil {
		return err
	}
	if len(revoked) > 0 {
		if err := p.Bus.Install(ctx, replicas, events.Format); err != nil {
			return err
		}
		if err := revocation.Apply(ctx, p.Bus, app.Kinds(), revoked); err != nil {
			return err
		}
	}
	return p.Bus.EndRestore(ctx)
}

// refillArchive comes before the revocations, some of which are of archived tournaments.
func refillArchive(ctx context.Context, console Console, files *archive.Archive, backup *storage.BackupFile, beside place.Place) error {
	if err := files.Remember(ctx); err != nil || len(backup.Archived) == 0 {
		return err
	}
	into, err := files.Place(ctx)
	if err != nil {
		return err
	}
	refilled, err := backup.Refill(ctx, into, beside)
	if err != nil {
		return err
	}
	console.say("The backup lists %d archived logs. Copied %d to the archive %s.", len(backup.Archived), refilled.Copied, into)
	if refilled.SetAside > 0 {
		console.say("Set aside %d other logs there, such as later ones: they stay in place, and are never read.", refilled.SetAside)
	}
	if len(refilled.Lost) > 0 {
		console.note("%d archived logs, such as %s, are neither in the archive nor whole in %s/%s. They cannot be read until you put them in the archive.",
			len(refilled.Lost), refilled.Lost[0], beside, storage.CopyName(backup.Site, ""))
	}
	return nil
}

// openBare creates no stream.
func (c *Restore) openBare(ctx context.Context) (*app.Process, error) {
	return c.start(ctx, func(p *app.Process) error {
		if c.Data != "" {
			if _, err := standalone.Embed(p, c.Data, embedded.Options{SyncAlways: true}); err != nil {
				return err
			}
			return embedded.GiveToService(c.Data, c.File)
		}
		return c.reachNATS(p)
	})
}
