package outbound

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"syscall"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

const (
	// Timeout bounds a request, from the look-up of its host to the end of its reply.
	Timeout       = 10 * time.Second
	maxReplyBytes = 16 << 10
	// A few push services take nearly all requests.
	idlePerHost, idleInAll = 256, 1024
	idleTime               = 30 * time.Second
)

var errForbidden = errors.New("the address is not permitted")

// Failure is why a request got no answer.
type Failure string

// The failures.
const (
	Forbidden      Failure = "private_address"
	TimedOut       Failure = "timeout"
	BadCertificate Failure = "certificate"
	Unreachable    Failure = "unreachable"
)

// Outcome is a reply's status, or else a failure.
type Outcome struct {
	Status     int
	Failure    Failure
	RetryAfter time.Duration
}

// Accepted says that the receiver has taken the request.
func (o Outcome) Accepted() bool { return o.Status/100 == 2 }

// Client uses no proxy, which would hide the address from the guard, and follows no redirect.
type Client struct {
	Allowed
	secure, plain *http.Client
	requests      *prometheus.CounterVec
}

// New makes a client that counts its requests in a registry.
func New(allowed Allowed, registry prometheus.Registerer) *Client {
	return &Client{
		Allowed: allowed, secure: guarded(allowed, true), plain: guarded(allowed, false),
		requests: promauto.With(registry).NewCounterVec(prometheus.CounterOpts{
			Name: "hellapagos_outbound_requests_total", Help: "Webhook deliveries and pushes, by result.",
		}, []string{"kind", "result"}),
	}
}

func guarded(allowed Allowed, withTLS bool) *http.Client {
	// Control sees the very address that is about to be connected to, after any look-up.
	dialer := &net.Dialer{Timeout: Timeout, Control: func(_, address string, _ syscall.RawConn) error {
		if to, err := netip.ParseAddrPort(address); err != nil || !allowed.Permits(to.Addr(), withTLS) {
			return errForbidden
		}
		return nil
	}}
	return &http.Client{
		Timeout:       Timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext: dialer.DialContext, ForceAttemptHTTP2: true, TLSHandshakeTimeout: Timeout, DisableCompression: true,
			MaxResponseHeaderBytes: maxReplyBytes, MaxIdleConnsPerHost: idlePerHost, MaxIdleConns: idleInAll, IdleConnTimeout: idleTime,
		},
	}
}

// Close drops the idle connections.
func (c *Client) Close() {
	c.secure.CloseIdleConnections()
	c.plain.CloseIdleConnections()
}

// Send makes a request, and counts it under its kind. Nothing of the reply's body is kept.
func (c *Client) Send(kind string, request *http.Request) Outcome {
	outcome, result := c.send(request), "accepted"
	switch {
	case outcome.Failure != "":
		result = string(outcome.Failure)
	case !outcome.Accepted():
		result = "refused"
	}
	c.requests.WithLabelValues(kind, result).Inc()
	return outcome
}

func (c *Client) send(request *http.Request) Outcome {
	client := c.plain
	if request.URL.Scheme == "https" {
		client = c.secure
	}
	request.Header.Set("User-Agent", "Hellapagos")
	reply, err := client.Do(request)
	if err != nil {
		return Outcome{Failure: failureOf(err)}
	}
	defer reply.Body.Close()
	_, _ = io.CopyN(io.Discard, reply.Body, maxReplyBytes) // Only a connection that is read to the end is used again.
	seconds, _ := strconv.ParseUint(reply.Header.Get("Retry-After"), 10, 16)
	return Outcome{Status: reply.StatusCode, RetryAfter: time.Duration(seconds) * time.Second}
}

func failureOf(err error) Failure {
	if errors.Is(err, errForbidden) {
		return Forbidden
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return BadCertificate
	}
	if cause, ok := errors.AsType[net.Error](err); ok && cause.Timeout() {
		return TimedOut
	}
	return Unreachable
}
