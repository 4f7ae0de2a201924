package gateway

import (
	"context"
	"log/slog"
	"regexp"
	"strings"
)

var addressAndPort = regexp.MustCompile(`(\d+\.\d+\.\d+\.\d+|\[[0-9a-fA-F:.]+(%\w+)?\]):\d+`)

// errorLog takes the HTTP server's complaints. They name callers' addresses, which we never log.
type errorLog struct{ log *slog.Logger }

func (e errorLog) Write(line []byte) (int, error) {
	complaint := addressAndPort.ReplaceAllString(strings.TrimSpace(string(line)), "ADDRESS")
	level := slog.LevelWarn
	// On the internet, scanners fail handshakes all day.
	if strings.Contains(complaint, "TLS handshake error") {
		level = slog.LevelDebug
	}
	e.log.Log(context.Background(), level, complaint)
	return len(line), nil
}
