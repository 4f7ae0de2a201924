package coordinator

import (
	"sync"

	"hellapagos/internal/pipeline/bus"
)

// inbox carries work to a partition's goroutine. Its senders are shared by all partitions, so
// they never wait. It holds at most one outcome for each busy table, and the beats.
type inbox struct {
	wake chan struct{}

	mu      sync.Mutex
	waiting []func()
}

func (in *inbox) put(work func()) {
	in.mu.Lock()
	in.waiting = append(in.waiting, work)
	in.mu.Unlock()
	bus.Wake(in.wake)
}

func (in *inbox) run() {
	in.mu.Lock()
	waiting := in.waiting
	in.waiting = nil
	in.mu.Unlock()
	for _, work := range waiting {
		work()
	}
}
