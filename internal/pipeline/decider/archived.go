package decider

import (
	"errors"
	"fmt"
	"slices"

	"hellapagos/internal/protocol"
)

// StreamEnd is the sequence of a log's last record in its stream, which an append must expect. It is 0 if all are archived.
func StreamEnd(log []Stored) uint64 {
	for _, stored := range slices.Backward(log) {
		if !stored.Archived {
			return stored.Seq
		}
	}
	return 0
}

// ArchiveFault is what is wrong with the archive.
type ArchiveFault string

// The faults, as they end a sentence about the archive.
const (
	OutOfReach  ArchiveFault = "is out of reach"
	FileMissing ArchiveFault = "has lost its file"
	FileDamaged ArchiveFault = "has a damaged file of it"
)

// ArchiveError says that a log exists, and that the archive fails to give or to take it.
type ArchiveError struct {
	Key   Key
	Fault ArchiveFault
	// Cause names the place and the file, which are for the operator alone.
	Cause error
}

func (e *ArchiveError) Error() string {
	return fmt.Sprintf("%s: the archive %s: %v", e.Key, e.Fault, e.Cause)
}

// Unwrap is what a client is told.
func (e *ArchiveError) Unwrap() error {
	return protocol.Refuse(protocol.Unavailable, "this %s is archived, and the archive %s; tell the site's operator if that lasts", e.Key.Kind, e.Fault)
}

// IsArchiveError says that NATS is not at fault, so that asking again soon may not help.
func IsArchiveError(err error) bool {
	_, is := errors.AsType[*ArchiveError](err)
	return is
}
