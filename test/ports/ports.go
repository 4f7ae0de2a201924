//go:build unix

// Package ports reserves loopback addresses for programs that must be told where to listen, or that
// come back on the same address after a restart. Anything else should listen on port 0.
package ports

import (
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"syscall"
)

// Ports come in pairs: the even one is handed out, and a listener on the odd one tells every other
// process that the pair is taken. They lie below those that the system hands out by itself.
// web/test/ports.js keeps to the same scheme.
const firstPort, pairCount = 20_000, 6_000

var (
	loopback = netip.MustParseAddr("127.0.0.1")

	mu sync.Mutex
	// claims keeps the listeners from the garbage collector, which would close them.
	claims []net.Listener
)

// Reserve gives an address that nothing listens on. It is not given again until this process ends.
func Reserve() (string, error) { return reserveFrom(rand.IntN(pairCount)) }

func reserveFrom(firstPair int) (string, error) {
	mu.Lock()
	defer mu.Unlock()
	for step := range pairCount {
		port := uint16(firstPort + 2*((firstPair+step)%pairCount))
		claim, err := net.Listen("tcp", addressOf(port+1))
		if err != nil {
			continue
		}
		if canBind(port) {
			claims = append(claims, claim)
			return addressOf(port), nil
		}
		_ = claim.Close()
	}
	return "", errors.New("no port is free on loopback")
}

func addressOf(port uint16) string { return netip.AddrPortFrom(loopback, port).String() }

// canBind does not listen. A child that is starting holds a copy of every socket for a moment: that
// of a listener would keep the port busy, and that of a socket bound with SO_REUSEADDR does not.
func canBind(port uint16) bool {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err != nil {
		return false
	}
	defer syscall.Close(socket)
	syscall.CloseOnExec(socket)
	if err := syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1); err != nil {
		return false
	}
	return syscall.Bind(socket, &syscall.SockaddrInet4{Addr: loopback.As4(), Port: int(port)}) == nil
}
