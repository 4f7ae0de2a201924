package bus

import (
	"slices"

	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

// verdictsPerMessage keeps a message of refusals far below MaxMessageBytes.
const verdictsPerMessage = 128

// Verdict is a coordinator's answer to a command.
type Verdict struct {
	Ticket  uint64            `json:"ticket"`
	Version int               `json:"version,omitempty"`
	Refusal *protocol.Refusal `json:"refusal,omitempty"`
}

// Verdicts gathers verdicts by who waits for them, so that they share messages.
type Verdicts map[string][]Verdict

// Add notes a command's verdict, if anyone waits for it.
func (v Verdicts) Add(command Command, version int, refusal *protocol.Refusal) {
	// The sender chose Node, so it must not be able to name any other subject.
	if ids.Valid(command.Node) {
		v[command.Node] = append(v[command.Node], Verdict{command.Ticket, version, refusal})
	}
}

// Answer sends verdicts to whoever waits for them.
func (c *Conn) Answer(verdicts Verdicts) {
	for node, all := range verdicts {
		if node == c.node {
			c.take(all)
			continue
		}
		for some := range slices.Chunk(all, verdictsPerMessage) {
			_ = c.publishJSON("verdict."+node, some)
		}
	}
}

func (c *Conn) hearVerdicts() error {
	_, err := subscribeJSON(c, "verdict."+c.node, c.take)
	return err
}

func (c *Conn) take(verdicts []Verdict) {
	for _, verdict := range verdicts {
		c.deliver(verdict)
	}
}

func (c *Conn) deliver(verdict Verdict) {
	if deliver, ok := c.verdicts.take(verdict.Ticket); ok {
		deliver(verdict)
	}
}
