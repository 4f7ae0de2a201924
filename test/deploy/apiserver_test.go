//go:build system

package deploy_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const gatewayAPI = "sigs.k8s.io/gateway-api@v1.6.3"

// apiServer is a real kube-apiserver with a restricted namespace. It has no controllers and no nodes.
type apiServer struct{ kubeconfig, cache string }

func startAPIServer(t *testing.T) apiServer {
	dir, host, token := t.TempDir(), newHost(), rand.Text()
	clients, peers := "http://"+host+":2379", "http://"+host+":2380"
	start(t, "etcd", exec.Command("etcd", "--data-dir", filepath.Join(dir, "etcd"),
		"--listen-client-urls", clients, "--advertise-client-urls", clients,
		"--listen-peer-urls", peers, "--initial-advertise-peer-urls", peers, "--initial-cluster", "default="+peers))
	waitForOK(t, clients+"/health")

	for name, content := range newAuthority(t).issue(1) {
		write(t, filepath.Join(dir, name), content)
	}
	certificatePath, keyPath := filepath.Join(dir, "tls.crt"), filepath.Join(dir, "tls.key")
	start(t, "kube-apiserver", exec.Command("kube-apiserver", "--etcd-servers", clients,
		"--bind-address", host, "--advertise-address", host, "--endpoint-reconciler-type", "none",
		"--tls-cert-file", certificatePath, "--tls-private-key-file", keyPath,
		"--token-auth-file", write(t, filepath.Join(dir, "tokens"), token+",admin,1,system:masters"),
		"--service-account-key-file", keyPath, "--service-account-signing-key-file", keyPath,
		"--service-account-issuer", "hellapagos-test", "--service-cluster-ip-range", "10.0.0.0/24"))

	server := apiServer{cache: filepath.Join(dir, "cache"),
		kubeconfig: write(t, filepath.Join(dir, "kubeconfig"), kubeconfig(host, filepath.Join(dir, "ca.crt"), token))}
	eventually(t, func() error {
		_, err := server.kubectl("", "get", "--raw", "/readyz")
		return err
	})
	require.NoError(t, server.apply(read(t, "testdata/cluster.yaml")))
	require.NoError(t, server.apply(httpRouteDefinition(t), "--warnings-as-errors=false"))
	_, err := server.kubectl("", "wait", "--for=condition=Established", "crd", "--all")
	require.NoError(t, err)
	return server
}

func kubeconfig(host, authorityFile, token string) string {
	return fmt.Sprintf(`
clusters: [{name: test, cluster: {server: "https://%s:6443", certificate-authority: %q}}]
users: [{name: test, user: {token: %q}}]
contexts: [{name: test, context: {cluster: test, user: test, namespace: %s}}]
current-context: test`, host, authorityFile, token, namespace)
}

// httpRouteDefinition is the Gateway API's own, with its schema and its rules.
func httpRouteDefinition(t *testing.T) string {
	var module struct{ Dir string }
	require.NoError(t, json.Unmarshal([]byte(run(t, "go", "-C", t.TempDir(), "mod", "download", "-json", gatewayAPI)), &module))
	return read(t, filepath.Join(module.Dir, "config/crd/standard/gateway.networking.k8s.io_httproutes.yaml"))
}

func (s apiServer) kubectl(input string, args ...string) (string, error) {
	return attempt(input, "kubectl", append([]string{"--kubeconfig", s.kubeconfig, "--cache-dir", s.cache}, args...)...)
}

func (s apiServer) apply(manifests string, flags ...string) error {
	_, err := s.kubectl(manifests, append([]string{"apply", "--server-side", "--validate=strict", "--warnings-as-errors", "-f", "-"}, flags...)...)
	return err
}

// pods makes a Pod of each workload's template: Pod Security warns of templates, but enforces on pods alone.
func pods(t *testing.T, manifests string) []string {
	var made []string
	for _, workload := range documents[map[string]any](t, manifests) {
		spec, _ := workload["spec"].(map[string]any)
		pod, found := spec["template"].(map[string]any)
		if !found {
			continue
		}
		pod["apiVersion"], pod["kind"], pod["metadata"] = "v1", "Pod", workload["metadata"]
		if workload["kind"] == "StatefulSet" {
			podSpec := pod["spec"].(map[string]any)
			podSpec["volumes"] = append(podSpec["volumes"].([]any),
				map[string]any{"name": "data", "persistentVolumeClaim": map[string]any{"claimName": "data"}})
		}
		data, err := json.Marshal(pod)
		require.NoError(t, err)
		made = append(made, string(data))
	}
	return made
}

func TestAPIServerAcceptsTheChart(t *testing.T) {
	t.Parallel()
	server := startAPIServer(t)

	t.Run("secrets survive an upgrade and a reinstall", func(t *testing.T) {
		helm := func(args ...string) { run(t, "helm", append(args, "--kubeconfig", server.kubeconfig)...) }
		secrets := func() map[string]string {
			output, err := server.kubectl("", "get", "secret", "first-hellapagos", "-o", "yaml")
			require.NoError(t, err)
			return documents[object](t, output)[0].Data
		}
		helm("install", "first", chart)
		before := secrets()
		require.Len(t, before, 5)
		helm("upgrade", "first", chart, "--set", "image.tag=next,nats.storage.grownToGi=100")
		assert.Equal(t, before, secrets())
		helm("uninstall", "first")
		helm("install", "first", chart)
		assert.Equal(t, before, secrets())
	})

	for name, variant := range map[string]struct {
		flags []string
		pods  int
	}{
		"defaults":      {nil, 4},
		"every option":  {[]string{"--values", "testdata/everything.yaml"}, 4},
		"existing NATS": {[]string{"--values", "testdata/existing-nats.yaml"}, 3},
	} {
		t.Run(name, func(t *testing.T) {
			manifests := render(t, variant.flags...)
			require.NoError(t, server.apply(manifests))
			made := pods(t, manifests)
			require.Len(t, made, variant.pods)
			require.NoError(t, server.apply(strings.Join(made, "\n"), "--dry-run=server"))
			_, err := server.kubectl(manifests, "delete", "--wait=false", "-f", "-")
			require.NoError(t, err)
		})
	}

	t.Run("the checks can fail", func(t *testing.T) {
		manifests := render(t)
		asRoot := strings.ReplaceAll(manifests, "runAsNonRoot: true", "runAsNonRoot: false")
		assert.ErrorContains(t, server.apply(asRoot), "would violate PodSecurity")
		assert.ErrorContains(t, server.apply(pods(t, asRoot)[0]), "violates PodSecurity")
		assert.ErrorContains(t, server.apply(strings.ReplaceAll(manifests, "minReadySeconds", "minReady")), "minReady")
		routed := render(t, "--values", "testdata/everything.yaml", "--show-only", "templates/httproute.yaml")
		assert.ErrorContains(t, server.apply(strings.ReplaceAll(routed, "request: 0s", "request: never")), "timeouts.request")
	})
}
