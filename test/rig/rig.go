//go:build unix

// Package rig runs a cluster as local processes on loopback: three or more NATS nodes, and two of
// each role. It signals only the processes that it started.
package rig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/archive"
	"hellapagos/internal/pipeline/bus"
)

// Role is a kind of process, and the name of its program.
type Role string

// The roles.
const (
	NATS        Role = "nats-server"
	Coordinator Role = "coordinator"
	Projector   Role = "projector"
	Gateway     Role = "gateway"
	// Bucket stands for the S3 service. It is no process of ours: only its connections can be harmed.
	Bucket Role = "bucket"
)

// Roles lists them in the order that they start in.
var Roles = []Role{NATS, Coordinator, Projector, Gateway}

const (
	replicas = 3
	perRole  = 2
	maxNodes = 16
)

// Options shape a cluster.
type Options struct {
	// Dir holds the data, the configuration and each process's log.
	Dir string
	// Bin holds the programs: see Build.
	Bin string
	// Nodes is how many NATS nodes there are at first, or 0 for three.
	Nodes int
	// TLS encrypts every connection to and between the NATS nodes, and demands client certificates.
	TLS bool
	// Proxied puts a proxy in each of those connections, so that it can be cut.
	Proxied bool
	// GatewayPort is the first gateway's port. With 0, free ports are found.
	GatewayPort int
	// RoleBin, if set, holds the roles' programs at first start, such as the last release's.
	RoleBin string
	// StorageBytes, if set, limits one copy of the account's streams.
	StorageBytes int64
	// RateLimit leaves the gateways' rate limits on.
	RateLimit bool
	// ProjectorEnv is more variables for the projectors, such as HELLAPAGOS_ARCHIVE.
	ProjectorEnv []string
	// S3 is the address of the service that this process's AWS_* variables are for, if there is one.
	S3 string
	// TokenKey, if set, is used in place of the cluster's own.
	TokenKey string
	// BeforeRoles, if set, runs once NATS is up, as a restore must.
	BeforeRoles func(*Cluster)
}

// Cluster is the processes, and the proxies between them.
type Cluster struct {
	Options
	Processes []*Process
	Secrets   Secrets

	network *network
	bucket  *Process
	// routes has the address at which each NATS node hears its peers.
	routes map[*Process]string
}

// Build compiles programs into a folder. The NATS server comes from the module in go.mod.
func Build(ctx context.Context, bin string) error {
	return build(ctx, "", bin, "github.com/nats-io/nats-server/v2", "hellapagos/cmd/...")
}

func build(ctx context.Context, source, bin string, packages ...string) error {
	args := []string{"build", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", bin + string(filepath.Separator)}
	command := exec.CommandContext(ctx, "go", append(args, packages...)...)
	command.Dir, command.Env = source, append(os.Environ(), "CGO_ENABLED=0")
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("build the programs: %w: %s", err, output)
	}
	return nil
}

// Start returns once every partition is served and the gateways are ready. Close the cluster when done.
func Start(ctx context.Context, options Options) (*Cluster, error) {
	c := &Cluster{Options: options, network: newNetwork(options.Proxied), bucket: &Process{Name: "bucket", Role: Bucket}, routes: map[*Process]string{}}
	err := c.plan(ctx)
	if err == nil && c.StorageBytes > 0 && c.StorageBytes < commandStreamsBytes {
		err = c.shrinkCommandStreams(ctx)
	}
	if err == nil && c.BeforeRoles != nil {
		if err = revive(ctx, c.Of(NATS)); err == nil {
			c.BeforeRoles(c)
		}
	}
	if err == nil {
		err = c.Revive(ctx)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Revive starts whatever does not run, and waits for the cluster's health. NATS comes first, as a
// role that cannot reach it at its start gives up.
func (c *Cluster) Revive(ctx context.Context) error {
	if err := revive(ctx, c.Of(NATS)); err != nil {
		return err
	}
	return revive(ctx, c.Processes[len(c.Of(NATS)):])
}

// AddNodes starts more NATS nodes beside the running ones, which learn of them as they connect. It is for a cluster without proxies.
func (c *Cluster) AddNodes(ctx context.Context, count int) error {
	if err := errors.Join(c.planNodes(ctx, count), c.network.failure); err != nil {
		return err
	}
	return revive(ctx, c.Of(NATS))
}

func revive(ctx context.Context, processes []*Process) error {
	for _, p := range processes {
		if err := p.Start(); err != nil {
			return err
		}
	}
	return awaitHealth(ctx, processes)
}

func (c *Cluster) plan(ctx context.Context) (err error) {
	if c.Dir, err = filepath.Abs(c.Dir); err != nil {
		return err
	}
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return err
	}
	if c.Secrets, err = keptSecrets(c.path("secrets.json")); err != nil {
		return err
	}
	if c.TLS {
		err = writeCertificates(c.Dir)
	}
	if err = errors.Join(err, c.planNodes(ctx, cmp.Or(c.Nodes, replicas))); err != nil {
		return err
	}
	for _, role := range Roles[1:] {
		for number := range perRole {
			c.planRole(c.add(role, number), number)
		}
	}
	return c.network.failure
}

func (c *Cluster) add(role Role, number int) *Process {
	name := fmt.Sprintf("%s-%d", strings.TrimSuffix(string(role), "-server"), number+1)
	p := &Process{Name: name, Role: role, Ops: c.network.freeAddress(), Log: c.path(name + ".log"), program: filepath.Join(c.Bin, string(role))}
	if role != NATS && c.RoleBin != "" {
		p.UsePrograms(c.RoleBin)
	}
	c.Processes = append(c.Processes, p)
	slices.SortStableFunc(c.Processes, func(a, b *Process) int { return slices.Index(Roles, a.Role) - slices.Index(Roles, b.Role) })
	return p
}

func (c *Cluster) planRole(p *Process, number int) {
	var urls []string
	for _, node := range c.Of(NATS) {
		urls = append(urls, "nats://"+c.network.link(node.Address, p, node))
	}
	options := c.BusOptions()
	if p.Role == Gateway {
		options = c.GatewayBusOptions()
		p.Address = c.network.freeAddress()
		if c.GatewayPort != 0 {
			p.Address = fmt.Sprint(loopback, ":", c.GatewayPort+number)
		}
		p.env = []string{
			"HELLAPAGOS_LISTEN=" + p.Address, "HELLAPAGOS_TOKEN_KEY=" + cmp.Or(c.TokenKey, c.Secrets.TokenKey),
			fmt.Sprint("HELLAPAGOS_RATE_LIMIT=", c.RateLimit), "AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY=",
		}
	} else if c.S3 != "" {
		p.env = []string{"AWS_ENDPOINT_URL=http://" + c.network.link(c.S3, p, c.bucket)}
	}
	if p.Role == Projector {
		// A projector that is killed leaves its cache folder behind.
		p.env = append(append(p.env, "TMPDIR="+c.Dir), c.ProjectorEnv...)
	}
	options.URLs = strings.Join(urls, ",")
	p.env = append(append(p.env, Environment(options)...), "HELLAPAGOS_OPS_LISTEN="+p.Ops)
}

// Environment is the variables by which a role or an operator's command connects.
func Environment(options bus.Options) []string {
	return []string{
		"HELLAPAGOS_NATS=" + options.URLs, fmt.Sprint("HELLAPAGOS_REPLICAS=", replicas),
		"HELLAPAGOS_NATS_USER=" + options.User, "HELLAPAGOS_NATS_PASSWORD=" + options.Password,
		"HELLAPAGOS_NATS_CA=" + options.CAFile, "HELLAPAGOS_NATS_CERT=" + options.CertFile, "HELLAPAGOS_NATS_KEY=" + options.KeyFile,
	}
}

// BusOptions connect as a coordinator does, past the proxies.
func (c *Cluster) BusOptions() bus.Options {
	var urls []string
	for _, node := range c.Of(NATS) {
		urls = append(urls, "nats://"+node.Address)
	}
	options := bus.Options{URLs: strings.Join(urls, ","), User: "core", Password: c.Secrets.Core}
	if c.TLS {
		options.CAFile, options.CertFile, options.KeyFile = c.path(authorityFile), c.path(certificateFile), c.path(keyFile)
	}
	return options
}

// GatewayBusOptions connect as a gateway does, past the proxies.
func (c *Cluster) GatewayBusOptions() bus.Options {
	options := c.BusOptions()
	options.User, options.Password = "gateway", c.Secrets.Gateway
	return options
}

// Connect opens a connection with full access.
func (c *Cluster) Connect(ctx context.Context) (*bus.Conn, error) {
	conn, err := bus.Connect(c.BusOptions())
	if err != nil {
		return nil, err
	}
	if _, err = archive.Open(conn, "", ""); err == nil {
		err = conn.Install(ctx, replicas, events.Format)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// Of lists a role's processes.
func (c *Cluster) Of(role Role) []*Process {
	if role == Bucket {
		return []*Process{c.bucket}
	}
	return slices.DeleteFunc(slices.Clone(c.Processes), func(p *Process) bool { return p.Role != role })
}

// URLs lists the gateways.
func (c *Cluster) URLs() (urls []string) {
	for _, gateway := range c.Of(Gateway) {
		urls = append(urls, "http://"+gateway.Address)
	}
	return urls
}

// Close kills whatever still runs.
func (c *Cluster) Close() {
	for _, p := range c.Processes {
		p.Kill()
	}
	c.network.close()
}

func (c *Cluster) path(name string) string { return filepath.Join(c.Dir, name) }
