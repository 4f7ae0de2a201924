package app

import (
	"bytes"
	"os"
	"reflect"
	"runtime"
	"time"
	"unsafe"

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

// useHugePages moves the full parts of the heap into pages of 2 MB, where the kernel allows them.
// A crowd's tables lie all over the heap, so this saves a busy server about 7%.
func useHugePages() {
	const hugePage = 2 << 20
	if setting, _ := os.ReadFile("/sys/kernel/mm/transparent_hugepage/enabled"); !bytes.Contains(setting, []byte("[madvise]")) {
		return // The operator wants none, or the kernel gives them unasked.
	}
	start, end := heapMapping()
	resident := make([]byte, hugePage/os.Getpagesize())
	for at := (start + hugePage - 1) &^ (hugePage - 1); at+hugePage <= end; at += hugePage {
		_, _, failure := unix.Syscall(unix.SYS_MINCORE, at, hugePage, uintptr(unsafe.Pointer(&resident[0]))) //nolint:gosec // x/sys has no wrapper
		// Filling a gap would take back memory that Go has released, and counts as released from then on.
		if failure == 0 && bytes.IndexByte(resident, 0) < 0 {
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, at, hugePage, unix.MADV_COLLAPSE)
		}
	}
}

func heapMapping() (start, end uintptr) {
	self, _ := procfs.Self()
	mappings, _ := self.ProcMaps()
	// The list is on the heap itself.
	onHeap := reflect.ValueOf(mappings).Pointer()
	for _, m := range mappings {
		if m.StartAddr <= onHeap && onHeap < m.EndAddr {
			return m.StartAddr, m.EndAddr
		}
	}
	return 0, 0
}
