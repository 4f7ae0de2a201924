//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
)

const (
	colyseus     = "colyseus-fullview"
	bgioInMemory = "bgio-memory"
	bgioOnDisk   = "bgio-flatfile-noqueue"
)

// peerFigures is what the peers' own harness prints for one of them.
type peerFigures struct {
	Error      string
	Saturation struct{ MovesPerSec, ServerCPUUsPerMove float64 }
	Light      struct{ P50ms, P99ms, ServerCPUUsPerMove float64 }
}

// peer measures a peer, once a run.
func (b *bench) peer(ctx context.Context, name string) (peerFigures, error) {
	if figures, measured := b.peers[name]; measured {
		return figures, nil
	}
	command := exec.CommandContext(ctx, "node", "run.js", name, "--only=speed", fmt.Sprintf("--secs=%.0f", b.measure.Seconds()))
	command.Dir = b.peersDir
	output, err := command.Output()
	var printed struct {
		Results map[string]struct{ Speed peerFigures }
	}
	if err == nil {
		err = json.Unmarshal(output, &printed)
	}
	figures := printed.Results[name].Speed
	switch {
	case err != nil:
		return figures, fmt.Errorf("node run.js in %s, which needs npm ci first: %w", b.peersDir, err)
	case figures.Saturation.MovesPerSec == 0:
		return figures, fmt.Errorf("%s gave no figures: %s", name, figures.Error)
	}
	b.peers[name] = figures
	return figures, nil
}

// besidePeer completes a row with a comparison, if there are peers to compare with.
func (b *bench) besidePeer(ctx context.Context, r row, name string, compare func(peerFigures) (beside string, holds bool)) (row, error) {
	r.beside, r.holds = "`"+name+"`", unjudged
	if b.peersDir == "" {
		return r, nil
	}
	figures, err := b.peer(ctx, name)
	if err == nil {
		beside, holds := compare(figures)
		r.beside, r.holds = r.beside+" "+beside, verdict(holds)
	}
	return r, err
}
