// Package nginx runs a real nginx on loopback, for tests and benchmarks.
package nginx

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// frame says where nginx keeps its files. All else is nginx's own default.
const frame = `
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
	access_log off;
	client_body_temp_path body;
	proxy_temp_path proxy;
	fastcgi_temp_path fastcgi;
	uwsgi_temp_path uwsgi;
	scgi_temp_path scgi;
	%s
}
`

// Command is an nginx with its files in a folder, and with servers as the rest of its http block.
func Command(ctx context.Context, folder, servers string) (*exec.Cmd, error) {
	program, err := exec.LookPath("nginx")
	if err != nil {
		// Debian keeps it off an ordinary user's PATH.
		program = "/usr/sbin/nginx"
	}
	err = os.WriteFile(filepath.Join(folder, "nginx.conf"), fmt.Appendf(nil, frame, servers), 0o600)
	return exec.CommandContext(ctx, program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"), err
}

// ManualsCache is the cache that the operators' manual gives, but for its addresses and its folder.
func ManualsCache(repository, listen, upstream string) (string, error) {
	manual, err := os.ReadFile(filepath.Join(repository, "docs", "operators", "cdn.md"))
	if err != nil {
		return "", err
	}
	_, rest, _ := strings.Cut(string(manual), "```nginx")
	servers, _, found := strings.Cut(rest, "```")
	if !found {
		return "", errors.New("the manual has no configuration for nginx")
	}
	return strings.NewReplacer("listen 80;", "listen "+listen+";", "http://127.0.0.1:8080", upstream, "/var/cache/nginx/hellapagos", "cache").Replace(servers), nil
}
