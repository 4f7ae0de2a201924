package projectorrole

import (
	"errors"
	"time"

	"hellapagos/internal/app"
	"hellapagos/internal/pipeline/archive"
	"hellapagos/internal/pipeline/archiver"
)

// ArchiveFlags are the same for every projector.
type ArchiveFlags struct {
	Archive      string        `placeholder:"PLACE" help:"Move finished logs to this folder or to s3://bucket/prefix (with the AWS_* variables). For serve, the default is archive/ in its data folder."`
	ArchiveAfter time.Duration `default:"24h" help:"Move a finished log this long after its last record."`
}

// OpenArchive takes the data folder of serve, or "". The archiver is nil for a cluster with no --archive,
// which still reads what it has archived before.
func (f ArchiveFlags) OpenArchive(p *app.Process, data string) (*archive.Archive, *archiver.Archiver, error) {
	if f.ArchiveAfter < 0 {
		return nil, nil, errors.New("--archive-after takes a time such as 24h")
	}
	files, err := archive.Open(p.Bus, f.Archive, data)
	// It is made in any case, so that its metrics exist.
	mover := archiver.New(files, f.ArchiveAfter, p.Telemetry.Registry)
	if err != nil || f.Archive == "" && data == "" {
		return files, nil, err
	}
	files.IgnoreRemembered()
	return files, mover, nil
}
