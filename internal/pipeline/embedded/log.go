package embedded

import (
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
)

// serverLog passes on what an operator should see of the embedded server's log.
type serverLog struct {
	log                *slog.Logger
	fatal, failedWrite atomic.Pointer[string]
}

func (l *serverLog) Noticef(string, ...any) {}
func (l *serverLog) Debugf(string, ...any)  {}
func (l *serverLog) Tracef(string, ...any)  {}

func (l *serverLog) Warnf(format string, args ...any) {
	l.log.Warn("NATS warns", "message", fmt.Sprintf(format, args...))
}

func (l *serverLog) Errorf(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if strings.Contains(strings.ToLower(message), "critical write error") || strings.Contains(message, "will be DISABLED") {
		l.failedWrite.CompareAndSwap(nil, &message)
	}
	l.log.Error("NATS reports an error", "message", message)
}

func (l *serverLog) Fatalf(format string, args ...any) {
	l.fatal.CompareAndSwap(nil, new(fmt.Sprintf(format, args...)))
}
