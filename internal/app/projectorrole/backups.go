package projectorrole

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"hellapagos/internal/app"
	"hellapagos/internal/ops/backups"
	"hellapagos/internal/ops/revocation"
	"hellapagos/internal/pipeline/archive"
	"hellapagos/internal/pipeline/place"
	"hellapagos/internal/pipeline/reactor"
)

// BackupFlags are the same for every projector.
type BackupFlags struct {
	BackupTo    string        `placeholder:"PLACE" help:"Make backups, and list revocations, in this folder or in s3://bucket/prefix (with the AWS_* variables)."`
	BackupEvery time.Duration `default:"1h" help:"The time between two backups."`
	BackupKeep  time.Duration `default:"168h" help:"Delete a backup at this age, once a newer one has proved whole."`
}

// Backups is a projector's part in them.
type Backups interface {
	Run(ctx context.Context) error
	List(ctx context.Context, entry revocation.Entry) error
}

// Keeper checks the flags. It does not reach a bucket, whose outage must not keep the site down.
func (f BackupFlags) Keeper(p *app.Process, files *archive.Archive) (_ *backups.Keeper, err error) {
	keeper := &backups.Keeper{
		Bus: p.Bus, Log: p.Telemetry.Log, Archive: files, Every: f.BackupEvery, Keep: f.BackupKeep,
		LastGood:  prometheus.NewGauge(prometheus.GaugeOpts{Name: "hellapagos_last_backup_timestamp_seconds", Help: "When the last good backup began, or 0."}),
		Uncovered: prometheus.NewGauge(prometheus.GaugeOpts{Name: "hellapagos_backup_uncovered_logs", Help: "Archived logs that the last backup could not copy."}),
	}
	p.Telemetry.Registry.MustRegister(keeper.LastGood, keeper.Uncovered, prometheus.NewGaugeFunc(
		prometheus.GaugeOpts{Name: "hellapagos_backup_interval_seconds", Help: "The time between two backups."}, f.BackupEvery.Seconds))
	if f.BackupTo == "" {
		return keeper, nil
	}
	if f.BackupEvery < time.Second || f.BackupKeep < time.Second {
		return nil, errors.New("--backup-every and --backup-keep take a second or more, such as 1h and 168h")
	}
	keeper.Place, err = place.At(f.BackupTo)
	if folder, ok := keeper.Place.(place.Folder); ok {
		err = os.MkdirAll(string(folder), 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("--backup-to: %w", err)
	}
	return keeper, nil
}

// LeaveToServer is the Backups of a command that runs on a stopped data folder, and doesn't know the server's flags.
type LeaveToServer struct{}

// Run makes no backup.
func (LeaveToServer) Run(context.Context) error { return nil }

// List keeps the task stored, so that the server's next start runs it.
func (LeaveToServer) List(context.Context, revocation.Entry) error {
	return reactor.LaterError{At: time.Now().Add(time.Hour)}
}
