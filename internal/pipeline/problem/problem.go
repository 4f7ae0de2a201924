// Package problem words a refusal for a client, as RFC 9457 says.
package problem

import (
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"time"

	"hellapagos/internal/protocol"
)

// MediaType is that of a Problem.
const MediaType = "application/problem+json"

var statuses = map[protocol.Code]int{
	protocol.Malformed:       http.StatusBadRequest,
	protocol.BadName:         http.StatusUnprocessableEntity,
	protocol.BadOption:       http.StatusUnprocessableEntity,
	protocol.BadRoster:       http.StatusUnprocessableEntity,
	protocol.IllegalMove:     http.StatusUnprocessableEntity,
	protocol.Unauthenticated: http.StatusUnauthorized,
	protocol.NotSeated:       http.StatusForbidden,
	protocol.NotHost:         http.StatusForbidden,
	protocol.Forbidden:       http.StatusForbidden,
	protocol.Banned:          http.StatusForbidden,
	protocol.ConditionUnmet:  http.StatusForbidden,
	protocol.NotFound:        http.StatusNotFound,
	protocol.TooLarge:        http.StatusRequestEntityTooLarge,
	protocol.Parked:          http.StatusLocked,
	protocol.RateLimited:     http.StatusTooManyRequests,
	protocol.Unavailable:     http.StatusServiceUnavailable,
}

// Problem is the body of every error.
type Problem struct {
	Title     string        `json:"title"`
	Status    int           `json:"status"`
	Code      protocol.Code `json:"code" doc:"Stable, for a client to translate"`
	Detail    string        `json:"detail,omitempty" doc:"The cause, in English"`
	Condition string        `json:"condition,omitempty" doc:"condition_unmet: the key of the entry condition"`
	protocol.Cause
	wait time.Duration
}

// StatusOf is the HTTP status that a code is answered with.
func StatusOf(code protocol.Code) int {
	if status, listed := statuses[code]; listed {
		return status
	}
	// Every other code says that the table is in no state for the command.
	return http.StatusConflict
}

type later struct {
	error
	wait time.Duration
}

func (e later) Unwrap() error { return e.error }

// Later adds to a refusal how long the client should wait before it tries again.
func Later(refusal error, wait time.Duration) error { return later{refusal, wait} }

// Of words a refusal. Any other error is a 503 that tells nothing of its cause.
func Of(err error) *Problem {
	refusal := protocol.AsRefusal(err)
	status := StatusOf(refusal.Code)
	limited, _ := errors.AsType[later](err)
	return &Problem{http.StatusText(status), status, refusal.Code, refusal.Detail, refusal.Condition, refusal.Cause, limited.wait}
}

// Wait is what Later has added, or 0.
func (p *Problem) Wait() time.Duration { return p.wait }

func (p *Problem) Error() string { return string(p.Code) + ": " + p.Detail }

// GetStatus is for huma.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType is for huma.
func (p *Problem) ContentType(string) string { return MediaType }

// GetHeaders is for huma.
func (p *Problem) GetHeaders() http.Header {
	header := http.Header{}
	switch p.Status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		header.Set("Retry-After", strconv.Itoa(int(p.wait/time.Second)+1))
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", "Bearer")
	}
	return header
}

// Write answers with the Problem of an error.
func Write(w http.ResponseWriter, err error) {
	problem := Of(err)
	for name, values := range problem.GetHeaders() {
		w.Header()[name] = values
	}
	w.Header().Set("Content-Type", MediaType)
	w.WriteHeader(problem.Status)
	_ = json.NewEncoder(w).Encode(problem)
}
