//go:build unix

package rig

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"hellapagos/internal/pipeline/bus"
)

const (
	partitions    = 16
	healthTimeout = 3 * time.Minute
)

// awaitHealth waits until the processes are ready, and each coordinator and projector serves its share.
func awaitHealth(ctx context.Context, processes []*Process) error {
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	for _, p := range processes {
		for err := p.healthy(ctx); err != nil; err = p.healthy(ctx) {
			if !p.Running() {
				return fmt.Errorf("%s has ended; see %s", p.Name, p.Log)
			}
			if !bus.Pause(ctx, 100*time.Millisecond) {
				return fmt.Errorf("%s is not ready (see %s): %w", p.Name, p.Log, err)
			}
		}
	}
	return nil
}

func (p *Process) healthy(ctx context.Context) error {
	if p.Role == NATS {
		_, err := p.Get(ctx, "/healthz")
		return err
	}
	if _, err := p.Get(ctx, "/readyz"); err != nil || p.Role == Gateway {
		return err
	}
	metrics, err := p.Get(ctx, "/metrics")
	if owned := Metric(metrics, "hellapagos_partitions_owned"); err == nil && owned != partitions/perRole {
		return fmt.Errorf("it serves %v partitions", owned)
	}
	return err
}

// Get reads a path of the process's ops address.
func (p *Process) Get(ctx context.Context, path string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+p.Ops+path, nil)
	if err != nil {
		return "", err
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	if err == nil && reply.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s says %s", path, body)
	}
	return string(body), err
}

// Metric adds up a metric's series in Prometheus's text format.
func Metric(metrics, name string) (sum float64) {
	for line := range strings.Lines(metrics) {
		if strings.HasPrefix(line, name+" ") || strings.HasPrefix(line, name+"{") {
			fields := strings.Fields(line)
			value, _ := strconv.ParseFloat(fields[len(fields)-1], 64)
			sum += value
		}
	}
	return sum
}
