package gateway

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheServersComplaintsNameNoAddress(t *testing.T) {
	var written strings.Builder
	log := errorLog{slog.New(slog.NewTextHandler(&written, nil))}
	_, _ = fmt.Fprintln(log, "http: TLS handshake error from 192.0.2.7:5000: EOF")
	assert.Empty(t, written.String())
	_, _ = fmt.Fprintln(log, "http2: server connection error from [2001:db8::1]:5000: read tcp 192.0.2.1:443->192.0.2.7:5000")
	assert.Contains(t, written.String(), "from ADDRESS: read tcp ADDRESS->ADDRESS")
}
