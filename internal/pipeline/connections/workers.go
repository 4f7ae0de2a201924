package connections

import "time"

const (
	// workerPatience is how long a worker waits for more to do. It is longer than a gateway's tick.
	workerPatience = 100 * time.Millisecond
	// The stacks of fewConnections are not worth a change of goroutine.
	fewConnections = 2500
)

var idleWorkers = make(chan func())

// onWorker does work on a goroutine that all connections share, and waits for it. A command needs a stack of
// 16 KB. On its connection's own goroutine it would grow one each time, and a crowd would hold them all.
func (all *Set) onWorker(work func()) {
	if all.Total() < fewConnections {
		work()
		return
	}
	done := make(chan struct{})
	startOnWorker(func() {
		defer close(done)
		work()
	})
	<-done
}

func startOnWorker(work func()) {
	select {
	case idleWorkers <- work:
	default:
		go keepWorking(work)
	}
}

func keepWorking(work func()) {
	for patience := time.NewTimer(workerPatience); ; {
		work()
		patience.Reset(workerPatience)
		select {
		case work = <-idleWorkers:
		case <-patience.C:
			return
		}
	}
}
