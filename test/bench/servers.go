//go:build linux

package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hellapagos/internal/people/token"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/test/ports"
)

const (
	anyLoopbackPort = "127.0.0.1:0"
	nodeConfig      = `server_tags: ["node:%s"], jetstream { sync_interval: always }`
)

var gatewayFlags = []string{"--listen", anyLoopbackPort, "--ops-listen", anyLoopbackPort, "--rate-limit=false"}

// service is a running installation.
type service struct {
	processes
	*site
	data, ops string
	// profiles begins the names of its profiles, if they are wanted.
	profiles string
}

// serve starts the all-in-one server on an empty data folder.
func (b *bench) serve(ctx context.Context, sync string, flags ...string) (*service, error) {
	data, err := os.MkdirTemp(b.scratch, "data")
	if err != nil {
		return nil, err
	}
	s := &service{data: data, profiles: b.profilesOf(sync)}
	up, err := s.start(b.command(ctx, "hellapagos", slices.Concat([]string{"serve", "--data", data, "--sync", sync}, gatewayFlags, flags)...))
	if err != nil {
		s.stop()
		return nil, err
	}
	s.site, s.ops = newSite(up.URL), up.Ops
	return s, nil
}

// serveRoles starts one process of each role on a cluster, whose servers become the service's.
func (b *bench) serveRoles(ctx context.Context, cluster processes, urls string) (*service, error) {
	s := &service{processes: cluster, profiles: b.profilesOf("gateway")}
	roles := [][]string{{"coordinator"}, {"projector"}, append([]string{"gateway", "--token-key", token.NewKey()}, gatewayFlags...)}
	for _, role := range roles {
		up, err := s.start(b.command(ctx, role[0], append(role[1:], "--nats", urls, "--replicas", "3")...))
		if err != nil {
			s.stop()
			return nil, err
		}
		s.site, s.ops = newSite(up.URL), up.Ops
	}
	// The list of games needs every partition's projector.
	for s.call(ctx, http.MethodGet, "/v1/games", "", nil, nil) != nil {
		if !bus.Pause(ctx, 100*time.Millisecond) {
			s.stop()
			return nil, ctx.Err()
		}
	}
	return s, nil
}

// startCluster starts NATS servers that sync as those in deploy/ do, and waits until they listen.
func (b *bench) startCluster(ctx context.Context, servers int) (cluster processes, urls string, err error) {
	dir, err := os.MkdirTemp(b.scratch, "cluster")
	if err != nil {
		return nil, "", err
	}
	addresses, err := freeAddresses(2 * servers)
	if err != nil {
		return nil, "", err
	}
	clients, routes := addresses[:servers], addresses[servers:]
	for i, address := range clients {
		host, port, _ := net.SplitHostPort(address)
		config := filepath.Join(dir, port+".conf")
		command := b.command(ctx, "nats-server", "--config", config, "--store_dir", filepath.Join(dir, port),
			"--name", "n"+port, "--addr", host, "--port", port, "--cluster_name", "bench",
			"--cluster", "nats://"+routes[i], "--routes", "nats://"+strings.Join(routes, ",nats://"))
		if err = os.WriteFile(config, fmt.Appendf(nil, nodeConfig, port), 0o600); err == nil {
			err = command.Start()
		}
		if err == nil {
			cluster = append(cluster, command)
			err = awaitListener(ctx, address)
		}
		if err != nil {
			cluster.stop()
			return nil, "", err
		}
	}
	return cluster, strings.Join(clients, ","), nil
}

func freeAddresses(count int) (addresses []string, _ error) {
	for range count {
		address, err := ports.Reserve()
		if err != nil {
			return nil, err
		}
		addresses = append(addresses, address)
	}
	return addresses, nil
}

func awaitListener(ctx context.Context, address string) error {
	for bus.Pause(ctx, 20*time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			return conn.Close()
		}
	}
	return fmt.Errorf("nothing listens on %s: %w", address, ctx.Err())
}
