//go:build unix

package nonblocking

import (
	"net"
	"syscall"
)

// writerThatNeverWaits takes nothing after an error, which a plain write then finds again.
func writerThatNeverWaits(conn net.Conn) func([]byte) int {
	socket, isSocket := conn.(syscall.Conn)
	if !isSocket {
		return func([]byte) int { return 0 }
	}
	raw, err := socket.SyscallConn()
	// One closure serves every write, which spares two allocations each.
	var unsent []byte
	var taken int
	write := func(fd uintptr) bool {
		taken, _ = syscall.Write(int(fd), unsent)
		return true
	}
	return func(data []byte) int {
		unsent, taken = data, 0
		if err == nil {
			_ = raw.Write(write)
		}
		unsent = nil
		return max(taken, 0)
	}
}
