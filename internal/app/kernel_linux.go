package app

import (
	"os"
	"reflect"
	"runtime"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// A timer may fire this late. The first is Linux's default.
const usualTimerSlack, serverTimerSlack = 50 * time.Microsecond, time.Millisecond

// Main then begins on the first thread, whose settings are the ones that the parent process chose.
func init() { runtime.LockOSThread() }

// relaxTimers starts a server's program over with more timer slack, unless the operator has set some.
//
// While any goroutine waits for an fsync, Go's monitor thread wakes as often as the slack lets it. On a virtual
// machine that was a fifth of a move's cost. The thread starts before our code does, so it can only inherit the setting.
func relaxTimers() {
	program, err := os.Executable()
	if err != nil || timerSlack() != usualTimerSlack {
		return
	}
	if unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(serverTimerSlack), 0, 0, 0) == nil && timerSlack() == serverTimerSlack {
		_ = unix.Exec(program, os.Args, os.Environ()) // If this fails, the server only costs more.
	}
}

func timerSlack() time.Duration {
	nanoseconds, _ := unix.PrctlRetInt(unix.PR_GET_TIMERSLACK, 0, 0, 0, 0)
	return time.Duration(nanoseconds)
}

// useHugePages moves the heap as it is now into pages of 2 MB, where the kernel has them. A crowd's tables lie
// all over it, so this saves a busy server about 7%. Go splits them again as it hands memory back.
func useHugePages() {
	self, _ := procfs.Self()
	mappings, _ := self.ProcMaps()
	// The list is on the heap itself.
	onHeap := reflect.ValueOf(mappings).Pointer()
	for _, m := range mappings {
		if m.StartAddr <= onHeap && onHeap < m.EndAddr {
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, m.StartAddr, m.EndAddr-m.StartAddr, unix.MADV_COLLAPSE)
		}
	}
}
