//go:build system

package deploy_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hellapagos/test/rig"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const gatewayAPI = "sigs.k8s.io/gateway-api@v1.6.3"

// apiServer is a real kube-apiserver with a restricted namespace. It starts with no controllers and no nodes.
type apiServer struct {
	kubeconfig, cache string
	url, token        string
	client            *http.Client
}

func startAPIServer(t *testing.T) apiServer {
	dir, host, token := t.TempDir(), newHost(), rand.Text()
	clients, peers := "http://"+host+":2379", "http://"+host+":2380"
	start(t, "etcd", exec.Command("etcd", "--data-dir", filepath.Join(dir, "etcd"),
		"--listen-client-urls", clients, "--advertise-client-urls", clients,
		"--listen-peer-urls", peers, "--initial-advertise-peer-urls", peers, "--initial-cluster", "default="+peers))
	waitForOK(t, clients+"/health")

	ca := newAuthority(t)
	for name, content := range ca.issue(1) {
		write(t, filepath.Join(dir, name), content)
	}
	certificatePath, keyPath := filepath.Join(dir, "tls.crt"), filepath.Join(dir, "tls.key")
	start(t, "kube-apiserver", exec.Command("kube-apiserver", "--etcd-servers", clients,
		"--bind-address", host, "--advertise-address", host, "--endpoint-reconciler-type", "none",
		"--tls-cert-file", certificatePath, "--tls-private-key-file", keyPath,
		"--token-auth-file", write(t, filepath.Join(dir, "tokens"), token+",admin,1,system:masters"),
		"--service-account-key-file", keyPath, "--service-account-signing-key-file", keyPath,
		"--service-account-issuer", "hellapagos-test", "--service-cluster-ip-range", "10.0.0.0/24",
		// No controller would lift a new node's taint. The gate is on by default from 1.35.
		"--disable-admission-plugins", "TaintNodesByCondition", "--feature-gates", "PodTopologyLabelsAdmission=true"))

	server := apiServer{cache: filepath.Join(dir, "cache"), url: "https://" + host + ":6443", token: token,
		client:     &http.Client{Transport: &http.Transport{TLSClientConfig: ca.trusted()}},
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

// call spares a loop the start of kubectl. A body is a merge patch.
func (s apiServer) call(method, path, body string, reply any) error {
	request, err := http.NewRequest(method, s.url+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	request.Header.Set("Content-Type", "application/merge-patch+json")
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s %s: %s", method, path, response.Status)
	}
	return json.NewDecoder(response.Body).Decode(reply)
}

func (s apiServer) helm(args ...string) (string, error) {
	return attempt("", "helm", append(args, "--kubeconfig", s.kubeconfig)...)
}

func (s apiServer) mustHelm(t *testing.T, args ...string) string {
	t.Helper()
	output, err := s.helm(args...)
	require.NoError(t, err)
	return output
}

func (s apiServer) mustKubectl(t *testing.T, args ...string) string {
	t.Helper()
	output, err := s.kubectl("", args...)
	require.NoError(t, err)
	return output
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

	t.Run("keys survive an upgrade from the last release, a reinstall and a restore", func(t *testing.T) { checkKeysLast(t, server) })

	for name, variant := range map[string]struct {
		flags []string
		pods  int
	}{
		"defaults":      {nil, 4},
		"every option":  {[]string{"--values", "testdata/everything.yaml"}, 4},
		"existing NATS": {[]string{"--values", "testdata/existing-nats.yaml"}, 3},
		"a restore":     {[]string{"--values", "testdata/everything.yaml", "--set", "bucket.restore=friday.zip"}, 2},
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
		require.NoError(t, server.apply(render(t, "--show-only", "templates/identity.yaml")))
		asRoot := strings.ReplaceAll(manifests, "runAsNonRoot: true", "runAsNonRoot: false")
		assert.ErrorContains(t, server.apply(asRoot, "--dry-run=server"), "would violate PodSecurity")
		assert.ErrorContains(t, server.apply(pods(t, asRoot)[0]), "violates PodSecurity")
		assert.ErrorContains(t, server.apply(strings.ReplaceAll(manifests, "minReadySeconds", "minReady"), "--dry-run=server"), "minReady")
		routed := render(t, "--values", "testdata/everything.yaml", "--show-only", "templates/httproute.yaml")
		assert.ErrorContains(t, server.apply(strings.ReplaceAll(routed, "request: 0s", "request: never")), "timeouts.request")
		server.mustKubectl(t, "delete", "serviceaccount", release)
	})

	t.Run("with a scheduler and controllers", func(t *testing.T) { checkScheduling(t, server) })
}

// checkKeysLast has a namespace of its own, which Helm makes, as in the manual.
func checkKeysLast(t *testing.T, server apiServer) {
	helm := func(args ...string) string {
		return server.mustHelm(t, append(args, "--namespace", "keys")...)
	}
	kubectl := func(args ...string) string { return server.mustKubectl(t, append(args, "--namespace", "keys")...) }
	saved := func() string { return kubectl("get", "secret", release, "-o", "yaml") }
	keys := func() map[string]string { return documents[object](t, saved())[0].Data }

	helm("install", release, chart, "--create-namespace")
	fresh := keys()
	require.Len(t, fresh, 5)
	helm("uninstall", release)
	kubectl("delete", "secret", release)

	released := t.TempDir()
	run(t, "git", "-c", "safe.directory=*", "-C", repository, "archive", "--output", filepath.Join(released, "chart.tgz"), rig.Release+":deploy/helm")
	helm("install", release, filepath.Join(released, "chart.tgz"))
	before := keys()
	require.NotEqual(t, fresh, before)
	helm("upgrade", release, chart, "--reuse-values")
	helm("upgrade", release, chart, "--reset-then-reuse-values", "--set", "image.tag=next,nats.storage.grownToGi=100")
	assert.Equal(t, before, keys())
	assert.Contains(t, helm("get", "hooks", release), "args: [smoke,")
	helm("uninstall", release)
	helm("install", release, chart)
	assert.Equal(t, before, keys())

	copied := write(t, filepath.Join(t.TempDir(), "hellapagos-secret.yaml"), saved())
	helm("uninstall", release)
	kubectl("delete", "secret", release)
	kubectl("create", "-f", copied)
	helm("install", release, chart, "--set", "bucket.url=s3://site,bucket.secretName=bucket,bucket.restore=friday.zip")
	assert.Equal(t, "job.batch/hellapagos-restore\n", kubectl("get", "deployments,jobs", "-o", "name"))
	helm("upgrade", release, chart, "--reset-then-reuse-values", "--set", "bucket.restore=")
	assert.Regexp(t, `^(deployment\S+\n){3}$`, kubectl("get", "deployments,jobs", "-o", "name"))
	assert.Equal(t, before, keys())
	helm("uninstall", release)
}
