package app

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/netip"
	"strings"

	"hellapagos/internal/pipeline/bus"
)

// OpsFlags are every server's.
type OpsFlags struct {
	OpsListen string     `placeholder:"HOST:PORT" help:"Serve /healthz, /readyz, /metrics and pprof on this address. Keep it private."`
	LogLevel  slog.Level `default:"info" placeholder:"LEVEL" help:"Log at debug, info (default), warn or error."`
}

// ArchiveFlag is for those who only read the archive, or mend it.
type ArchiveFlag struct {
	Archive string `placeholder:"PLACE" help:"The folder or s3://bucket/prefix of archived logs. By default, the one that the installation last used."`
}

// NATSFlags say how to reach a NATS server of the operator's own.
type NATSFlags struct {
	NATS         string `name:"nats" placeholder:"URL[,URL]" help:"The NATS servers (default nats://127.0.0.1:4222)."`
	Replicas     int    `placeholder:"COUNT" help:"Copies of each stream, at first start. Without it, 3 on a NATS cluster and 1 on a single server."`
	NATSUser     string `name:"nats-user" help:"The NATS user."`
	NATSPassword string `name:"nats-password" help:"That user's password."`
	NATSCreds    string `name:"nats-creds" placeholder:"FILE" help:"A NATS credentials file."`
	NATSCA       string `name:"nats-ca" placeholder:"FILE" help:"Trust this certificate authority for TLS to NATS."`
	NATSCert     string `name:"nats-cert" placeholder:"FILE" help:"A client certificate for NATS."`
	NATSKey      string `name:"nats-key" placeholder:"FILE" help:"That certificate's key."`
}

const (
	// defaultNATS is not the flag's default, so that a command can tell whether --nats was given.
	defaultNATS = "nats://127.0.0.1:4222"
	maxReplicas = 5
	// clusterReplicas is the fewest that go on when one is lost.
	clusterReplicas = 3
)

// Connect reaches NATS, where the connection goes by the given name.
func (f NATSFlags) Connect(name string, log *slog.Logger) (*bus.Conn, error) {
	if f.Replicas < 0 || f.Replicas > maxReplicas {
		return nil, fmt.Errorf("--replicas is 1 to %d, not %d", maxReplicas, f.Replicas)
	}
	return bus.Connect(bus.Options{
		URLs: cmp.Or(f.NATS, defaultNATS), User: f.NATSUser, Password: f.NATSPassword, CredsFile: f.NATSCreds,
		CAFile: f.NATSCA, CertFile: f.NATSCert, KeyFile: f.NATSKey, Name: name, Log: log,
	})
}

// ReplicasOn is how many copies of a new stream the connection's NATS should keep.
func (f NATSFlags) ReplicasOn(conn *bus.Conn) int {
	if conn.IsClustered() {
		return cmp.Or(f.Replicas, clusterReplicas)
	}
	return cmp.Or(f.Replicas, 1)
}

// ParseNetworks reads a flag's list of CIDR networks and single addresses.
func ParseNetworks(flag string, given []string) (networks []netip.Prefix, _ error) {
	for _, text := range given {
		text = strings.TrimSpace(text)
		network, err := netip.ParsePrefix(text)
		if address, notOne := netip.ParseAddr(text); notOne == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %q is no address or CIDR network", flag, text)
		}
		networks = append(networks, network)
	}
	return networks, nil
}
