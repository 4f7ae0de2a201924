package embedded

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/filestore"
)

const (
	markInterval    = time.Second
	inspectInterval = 24 * time.Hour
	// firstInspection reads what the start has passed over.
	firstInspection = 5 * time.Minute
)

// DamageError says that a data folder has lost records, and was left as it is.
type DamageError struct {
	Dir   string
	Found []filestore.Damage
}

func (e *DamageError) Error() string {
	var causes []string
	for _, damage := range e.Found {
		causes = append(causes, damage.String())
	}
	return fmt.Sprintf("the data folder %s is damaged, and was left as it is: %s. Restore a backup into an empty folder, "+
		"or run hellapagos serve --accept-loss once to go on without what is lost", e.Dir, strings.Join(causes, "; "))
}

func (s *Server) requireSoundFiles(acceptLoss bool) error {
	inspect := filestore.InspectForStart
	if acceptLoss {
		inspect = filestore.Inspect
	}
	found, err := inspect(s.dir)
	if err != nil {
		return fmt.Errorf("check the data folder %s: %w", s.dir, err)
	}
	keep := filestore.NewKeepFolder(s.dir)
	lost := slices.DeleteFunc(slices.Clone(found), filestore.Damage.Disposable)
	if len(lost) > 0 && !acceptLoss {
		return &DamageError{s.dir, lost}
	}
	for _, damage := range found {
		log := s.log.With("stream", damage.Stream, "damage", strings.Join(damage.Causes, "; "), "kept_in", keep)
		if !damage.Disposable() {
			log.Error("going on without lost records; hellapagos check names the games")
			continue
		}
		log.Warn("making a damaged stream anew; it held nothing that lasts, but check the disk")
		if err := damage.SetAside(keep); err != nil {
			return err
		}
	}
	if len(lost) > 0 {
		return filestore.AcceptLoss(s.dir, keep, lost)
	}
	return nil
}

// keepMarking stops at damage, as a new listing would be of the damaged files.
func (s *Server) keepMarking(ctx context.Context) {
	for failing := false; s.damagedStreams.Load() == 0; {
		err := s.marker.ListChanged()
		if err != nil && !failing {
			s.log.Warn("the streams' marks cannot be written", "error", err)
		}
		failing = err != nil
		if !bus.Tick(ctx, markInterval) {
			return
		}
	}
}

// keepInspecting finds damage while a backup still holds what was lost, and not at the next start.
func (s *Server) keepInspecting(ctx context.Context) {
	for pause := firstInspection; bus.Pause(ctx, pause); pause = inspectInterval {
		found, err := InspectRunning(ctx, s.dir)
		if err != nil {
			s.log.Warn("the data folder could not be checked", "error", err)
			continue
		}
		s.damagedStreams.Store(int64(len(found)))
		for _, damage := range found {
			s.log.Error("stored records are damaged, and the next start will refuse them; run hellapagos check",
				"stream", damage.Stream, "damage", strings.Join(damage.Causes, "; "))
		}
	}
}

// DamagedStreams is how many the last daily check found.
func (s *Server) DamagedStreams() int { return int(s.damagedStreams.Load()) }

// InspectRunning checks the lasting streams of a folder whose server runs. It looks twice before it
// reports one, as the server may have been removing a file.
func InspectRunning(ctx context.Context, dir string) ([]filestore.Damage, error) {
	first, err := filestore.Inspect(dir)
	first = slices.DeleteFunc(first, filestore.Damage.Disposable)
	if err != nil || len(first) == 0 || !bus.Pause(ctx, 2*markInterval) {
		return first, err
	}
	second, err := filestore.Inspect(dir)
	return slices.DeleteFunc(second, filestore.Damage.Disposable), err
}
