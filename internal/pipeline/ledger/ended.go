package ledger

import (
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/results"
)

// Ended is a log that has finished, and the result to store for it.
type Ended struct {
	Key decider.Key
	results.Stored
}

// EndOf gives a fold's end if it has finished, and otherwise nothing.
func EndOf(fold *decider.Fold) []Ended {
	if !fold.State.Finished() {
		return nil
	}
	return []Ended{{fold.Key, results.Stored{FirstSeq: fold.FirstSeq, LastSeq: fold.LastSeq, Result: fold.State.Result()}}}
}

// Release lets a log whose result is stored leave memory, and so the snapshots. It gives the
// fold, or nil if the log has moved on since.
func (l *Ledger) Release(ended Ended) *decider.Fold {
	fold := l.Live[ended.Key]
	if fold == nil || fold.LastSeq != ended.LastSeq {
		return nil
	}
	delete(l.Live, ended.Key)
	return fold
}

// Unfinished counts the logs in memory, less those that only wait for their Release.
func (l *Ledger) Unfinished() (count int) {
	for _, fold := range l.Live {
		if !fold.State.Finished() {
			count++
		}
	}
	return count
}

// Recover is an Apply for an owner that stores no results, and so keeps no finished log.
func (l *Ledger) Recover(stored decider.Stored, load Loader) error {
	fold, _, err := l.Apply(stored, load)
	if fold != nil && fold.State.Finished() {
		delete(l.Live, fold.Key)
	}
	return err
}
