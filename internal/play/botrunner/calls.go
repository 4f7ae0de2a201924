package botrunner

import "hellapagos/internal/protocol"

// maxCalls is how many calls of one seat the bots heed in a vote. It bounds their thinking, and their ballots in the log.
const maxCalls = 5

// Hear has a table's bots weigh a call in its open vote, whoever made it. Those who change their ballot say so.
func (r *Runner) Hear(call protocol.Call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	t := r.turns[call.Game]
	if r.stopped || t == nil || t.step != call.Step || t.calls[call.Speaker] >= maxCalls {
		return
	}
	t.calls[call.Speaker]++
	for _, voter := range t.voters {
		t.bots[voter.seen.You.Seat].Hear(call)
		r.move(voter)
	}
}
