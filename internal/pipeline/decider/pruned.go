package decider

import (
	"bytes"

	"hellapagos/internal/protocol"
)

// TombstonePrefix begins the message that stands in for a pruned log.
const TombstonePrefix = `{"pruned":`

// ErrPruned is the answer to anything asked of a pruned log.
var ErrPruned = protocol.Refuse(protocol.NotFound, "the operator has removed this old game")

// IsTombstone says that this is no record, and that the log has been pruned.
func (s Stored) IsTombstone() bool { return bytes.HasPrefix(s.Data, []byte(TombstonePrefix)) }
