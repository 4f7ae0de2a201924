//go:build !unix

package nonblocking

import "net"

// writerThatNeverWaits leaves every write to a goroutine, as any of them may wait here.
func writerThatNeverWaits(net.Conn) func([]byte) int { return func([]byte) int { return 0 } }
