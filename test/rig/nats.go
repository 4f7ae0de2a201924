//go:build unix

package rig

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"hellapagos/internal/people/token"
)

// accountsFile is production's, so that what the tests show of the accounts holds there.
const accountsFile = "deploy/helm/hellapagos/files/accounts.conf"

// nodeMarginBytes is how far a node's limit lies above the account's, on the chart's smallest volume. It is not
// scaled down with the limit: NATS overshoots the account's by up to 1.5 s of writes, and a full node takes no prune.
const nodeMarginBytes = 512 << 20

const nodeConfig = `server_name: %[1]q
server_tags: ["node:%[1]s"]
listen: %[2]q
http: %[3]q
# A frozen process is sent its share of the queries until its pings go unanswered.
ping_interval: "2s"
ping_max: 3
%[4]s
jetstream {
  store_dir: %[5]q
  sync_interval: always
  %[11]s
}
cluster {
  name: hellapagos
  listen: %[6]q
  advertise: %[7]q
  no_advertise: true
  authorization { user: route, password: %[8]q }
  routes: [%[9]s]
  %[4]s
}
ACCOUNT_MAX_FILE: %[12]d
%[10]s`

// Secrets are made at a folder's first start, and kept there.
type Secrets struct {
	Core, Gateway, System, Route, TokenKey string
}

func keptSecrets(path string) (Secrets, error) {
	// NATS reads a variable that starts with a digit as a number.
	password := func() string { return "p" + rand.Text() }
	secrets := Secrets{password(), password(), password(), password(), token.NewKey()}
	kept, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		kept, _ = json.Marshal(secrets)
		err = os.WriteFile(path, kept, 0o600)
	}
	if err == nil {
		err = json.Unmarshal(kept, &secrets)
	}
	return secrets, err
}

// ReadSource reads a file of the repository, from any folder inside it.
func ReadSource(ctx context.Context, name string) ([]byte, error) {
	root, err := sourceRoot(ctx)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(root, name))
}

func sourceRoot(ctx context.Context) (string, error) {
	goMod, err := exec.CommandContext(ctx, "go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("find the repository: %w", err)
	}
	return filepath.Dir(strings.TrimSpace(string(goMod))), nil
}

// planNodes adds so many NATS nodes.
func (c *Cluster) planNodes(ctx context.Context, count int) error {
	before := len(c.routes)
	if total := before + count; total < replicas || total > maxNodes {
		return fmt.Errorf("a cluster has %d to %d NATS nodes, not %d", replicas, maxNodes, total)
	}
	accounts, err := ReadSource(ctx, accountsFile)
	if err != nil {
		return err
	}
	for number := range count {
		node := c.add(NATS, before+number)
		node.Address, c.routes[node] = c.network.freeAddress(), c.network.freeAddress()
	}
	tls := ""
	if c.TLS {
		tls = fmt.Sprintf("tls { cert_file: %q, key_file: %q, ca_file: %q, verify: true, timeout: 10 }",
			c.path(certificateFile), c.path(keyFile), c.path(authorityFile))
	}
	nodeLimit, accountLimit := "", int64(-1)
	if c.StorageBytes > 0 {
		nodeLimit, accountLimit = fmt.Sprint("max_file_store: ", c.StorageBytes+nodeMarginBytes), replicas*c.StorageBytes
	}
	for _, node := range c.Of(NATS)[before:] {
		address := c.routes[node]
		node.Store = c.path(node.Name)
		var routes []string
		for peer, peerAddress := range c.routes {
			if peer != node {
				routes = append(routes, fmt.Sprintf(`"nats://route:%s@%s"`, c.Secrets.Route, c.network.link(peerAddress, node, peer)))
			}
		}
		config := fmt.Sprintf(nodeConfig, node.Name, node.Address, node.Ops, tls, node.Store,
			address, c.network.advertised(address), c.Secrets.Route, strings.Join(routes, ", "), accounts, nodeLimit, accountLimit)
		node.args = []string{"--config", c.path(node.Name + ".conf")}
		node.env = []string{"CORE_PASSWORD=" + c.Secrets.Core, "GATEWAY_PASSWORD=" + c.Secrets.Gateway, "SYSTEM_PASSWORD=" + c.Secrets.System}
		if err := os.WriteFile(node.args[1], []byte(config), 0o600); err != nil {
			return err
		}
	}
	return nil
}
