// Package backups makes backups on a schedule, expires old ones, and lists revocations beside them.
package backups

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"hellapagos/internal/ops/revocation"
	"hellapagos/internal/ops/storage"
	"hellapagos/internal/pipeline/archive"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/place"
)

const (
	nameTime     = "20060102T150405Z"
	unusedPause  = time.Second
	slowestRetry = 5 * time.Minute
	// attemptTimeout ends an upload that has stalled, which would otherwise be the last.
	attemptTimeout = 6 * time.Hour
)

// namePattern has the time, the site, and the digits that mark what a crash has left.
var namePattern = regexp.MustCompile(`^hellapagos-(\d{8}T\d{6}Z)-(\w+)\.zip(\d*)$`)

// Keeper looks after one installation's backups.
type Keeper struct {
	Bus     *bus.Conn
	Log     *slog.Logger
	Archive *archive.Archive
	// Place is nil if backups are off.
	Place       place.Place
	Every, Keep time.Duration
	// TokenKeys gives a data folder's keys, and fails if its files are damaged. It is nil in a cluster.
	TokenKeys func(context.Context) (string, error)
	// Uncovered is set to the number of archived logs that the last backup lists, and has no copy of.
	Uncovered prometheus.Gauge
	// LastGood is set to the Unix time of the newest backup.
	LastGood prometheus.Gauge
}

// List puts a revocation on the list.
func (k *Keeper) List(ctx context.Context, entry revocation.Entry) error {
	if k.Place == nil {
		return nil
	}
	site, err := storage.SiteID(ctx, k.Bus)
	if err != nil {
		return err
	}
	return revocation.List{Place: k.Place, Site: site}.Add(ctx, entry)
}

// Run is a singleton. The schedule follows from the names in the place, so a restart does not move it.
func (k *Keeper) Run(ctx context.Context) error {
	if k.Place == nil {
		return nil
	}
	for retry := time.Second; ; {
		pause, err := k.backUpIfDue(ctx)
		if err == nil {
			retry = time.Second
		} else if ctx.Err() == nil {
			k.Log.Error("a backup failed, and will be tried again", "place", k.Place.String(), "error", err)
			pause, retry = min(retry, k.Every), min(4*retry, slowestRetry)
		}
		if !bus.Pause(ctx, pause) {
			return nil
		}
	}
}

func (k *Keeper) backUpIfDue(ctx context.Context) (pause time.Duration, _ error) {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	// An unused installation may be waiting for a restore, and its backup would look like the newest.
	if err := k.Bus.RequireUnused(ctx); !errors.Is(err, bus.ErrNotEmpty) {
		return unusedPause, err
	}
	site, err := storage.SiteID(ctx, k.Bus)
	if err != nil {
		return 0, err
	}
	earlier, err := k.files(ctx, site)
	if err != nil {
		return 0, err
	}
	now := time.Now().UTC().Truncate(time.Second)
	if last := newest(earlier, now); !last.IsZero() {
		k.LastGood.Set(float64(last.Unix()))
		if pause = time.Until(last.Add(k.Every)); pause > 0 {
			return pause, nil
		}
	}
	name := fmt.Sprintf("hellapagos-%s-%s.zip", now.Format(nameTime), site)
	copies := &copies{Keeper: k, site: site}
	if err := k.backUp(ctx, copies, name); err != nil {
		return 0, err
	}
	k.LastGood.Set(float64(now.Unix()))
	k.Uncovered.Set(float64(copies.uncovered.Load()))
	k.Log.Info("made a backup", "place", k.Place.String(), "file", name)
	k.expire(ctx, copies, append(earlier, file{name: name, made: now}), now)
	return time.Until(now.Add(k.Every)), nil
}

// expire takes the files oldest first, and last the one that has just proved whole.
func (k *Keeper) expire(ctx context.Context, copies *copies, files []file, now time.Time) {
	var expired, kept []string
	for _, f := range files {
		switch {
		case f.partial:
			k.delete(ctx, f.name)
		case now.Sub(f.made) > k.Keep:
			expired = append(expired, f.name)
		default:
			kept = append(kept, f.name)
		}
	}
	for _, name := range expired {
		if err := copies.release(ctx, name, kept[0], kept[len(kept)-1]); err != nil {
			k.Log.Warn("copies of logs that only an old backup listed may be left", "file", name, "error", err)
		}
		k.delete(ctx, name)
	}
}

func (k *Keeper) delete(ctx context.Context, name string) {
	if err := k.Place.Delete(ctx, name); err != nil {
		k.Log.Error("an old backup could not be deleted", "file", name, "error", err)
	}
}

// backUp reads the file back from its place, and removes it unless it is whole.
func (k *Keeper) backUp(ctx context.Context, copies *copies, name string) (err error) {
	var keys string
	if k.TokenKeys != nil {
		if keys, err = k.TokenKeys(ctx); err != nil {
			return err
		}
	}
	if err := (revocation.List{Place: k.Place, Site: copies.site}).Begin(ctx); err != nil {
		return err
	}
	if err := storage.BackupTo(ctx, k.Bus, copies.cover, keys, k.Place, name); err != nil {
		return err
	}
	backup, err := storage.OpenBackup(ctx, k.Place, name)
	if err != nil {
		return errors.Join(err, k.Place.Delete(ctx, name))
	}
	return backup.Close()
}

type file struct {
	name    string
	made    time.Time
	partial bool
}

// files leaves out other sites' backups, and any that someone has named.
func (k *Keeper) files(ctx context.Context, site string) (files []file, _ error) {
	names, err := k.Place.List(ctx, "")
	for _, name := range names {
		if parts := namePattern.FindStringSubmatch(name); parts != nil && parts[2] == site {
			if made, err := time.Parse(nameTime, parts[1]); err == nil {
				files = append(files, file{name, made, parts[3] != ""})
			}
		}
	}
	return files, err
}

// newest passes over a date in the future, which a wrong clock has left, and which would put off every backup.
func newest(files []file, now time.Time) (last time.Time) {
	for _, f := range files {
		if !f.partial && f.made.After(last) && !f.made.After(now) {
			last = f.made
		}
	}
	return last
}
