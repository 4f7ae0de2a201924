//go:build system

package deploy_test

import (
	"context"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	zoneLabel = "topology.kubernetes.io/zone"
	podsPath  = "/api/v1/namespaces/" + namespace + "/pods"
)

// machines are named for their zone. Most are in the first, so that pods don't spread over zones by chance.
var machines = []string{"a1", "a2", "a3", "a4", "a5", "a6", "b1", "b2", "c1", "c2"}

const machineAndVolume = `---
apiVersion: v1
kind: Node
metadata:
  name: %[1]s
  labels: { kubernetes.io/hostname: %[1]s, topology.kubernetes.io/zone: %[2]s }
status:
  capacity: { cpu: "32", memory: 128Gi, pods: "110" }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: %[1]s }
spec:
  storageClassName: zonal
  capacity: { storage: 50Gi }
  accessModes: [ReadWriteOnce]
  local: { path: /volume }
  nodeAffinity:
    required:
      nodeSelectorTerms: [{ matchExpressions: [{ key: topology.kubernetes.io/zone, operator: In, values: [%[2]s] }] }]
`

const zonalVolumes = `
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: zonal }
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
`

const metricsService = `
apiVersion: v1
kind: Service
metadata: { name: adapter }
spec: { type: ExternalName, externalName: localhost }
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: { name: v1beta2.custom.metrics.k8s.io }
spec:
  group: custom.metrics.k8s.io
  version: v1beta2
  service: { namespace: games, name: adapter, port: %d }
  insecureSkipTLSVerify: true
  groupPriorityMinimum: 100
  versionPriority: 100
`

type podObject struct {
	Metadata struct {
		Name              string
		Labels            map[string]string
		DeletionTimestamp string
	}
	Spec   struct{ NodeName string }
	Status struct{ Phase string }
}

func (p podObject) component() string { return p.Metadata.Labels["app.kubernetes.io/component"] }

// simulatedCluster has the real scheduler and controllers, and machines that exist only as objects.
type simulatedCluster struct {
	apiServer
	// natsCatchingUp keeps new NATS pods from being ready.
	natsCatchingUp atomic.Bool
	// expectedConnections is what the stand-in for prometheus-adapter reports.
	expectedConnections atomic.Int64
}

func startSimulatedCluster(t *testing.T, server apiServer) *simulatedCluster {
	c, objects := &simulatedCluster{apiServer: server}, zonalVolumes
	for _, name := range machines {
		objects += fmt.Sprintf(machineAndVolume, name, name[:1])
	}
	_, err := c.kubectl(objects, "create", "-f", "-")
	require.NoError(t, err)
	c.serveMetrics(t)
	common := []string{"--kubeconfig", c.kubeconfig, "--leader-elect=false", "--secure-port=0", "--kube-api-qps=200", "--kube-api-burst=200"}
	start(t, "kube-scheduler", exec.Command("kube-scheduler", common...))
	start(t, "kube-controller-manager", exec.Command("kube-controller-manager", append(common, "--horizontal-pod-autoscaler-sync-period=1s",
		"--controllers=deployment,replicaset,statefulset,disruption,persistentvolume-binder,horizontalpodautoscaling")...))
	var kubelets sync.WaitGroup
	kubelets.Go(func() { c.actAsKubelets(t.Context()) })
	t.Cleanup(kubelets.Wait)
	return c
}

func (c *simulatedCluster) serveMetrics(t *testing.T) {
	const group = "custom.metrics.k8s.io/v1beta2"
	routes := http.NewServeMux()
	routes.HandleFunc("/apis/"+group, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": %q,
			"resources": [{"name": "namespaces/hellapagos:connections:expected", "kind": "MetricValueList", "verbs": ["get"]}]}`, group)
	})
	routes.HandleFunc("/apis/"+group+"/namespaces/"+namespace+"/metrics/hellapagos:connections:expected", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"kind": "MetricValueList", "apiVersion": %q, "items": [{"value": "%d"}]}`, group, c.expectedConnections.Load())
	})
	adapter := httptest.NewTLSServer(routes)
	t.Cleanup(adapter.Close)
	require.NoError(t, c.apply(fmt.Sprintf(metricsService, adapter.Listener.Addr().(*net.TCPAddr).Port), "--warnings-as-errors=false"))
	c.mustKubectl(t, "wait", "--for=condition=Available", "apiservice/v1beta2.custom.metrics.k8s.io")
}

func (c *simulatedCluster) pods() []podObject {
	var list struct{ Items []podObject }
	_ = c.call(http.MethodGet, podsPath, "", &list)
	return list.Items
}

// actAsKubelets reports each placed pod as ready, and each deleted one as gone. What fails is done in the next pass.
func (c *simulatedCluster) actAsKubelets(ctx context.Context) {
	const ready = `{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}`
	for ; ctx.Err() == nil; time.Sleep(4 * poll) {
		for _, p := range c.pods() {
			switch path := podsPath + "/" + p.Metadata.Name; {
			case p.Metadata.DeletionTimestamp != "":
				_ = c.call(http.MethodDelete, path+"?gracePeriodSeconds=0", "", new(any))
			case p.component() == "nats" && c.natsCatchingUp.Load():
			case p.Spec.NodeName != "" && p.Status.Phase != "Running":
				_ = c.call(http.MethodPatch, path+"/status", ready, new(any))
			}
		}
	}
}

// awaitRunning waits until exactly so many of a component's pods run.
func (c *simulatedCluster) awaitRunning(t *testing.T, component string, count int) (running []podObject) {
	t.Helper()
	eventually(t, func() error {
		running = slices.DeleteFunc(c.pods(), func(p podObject) bool {
			return p.component() != component || p.Status.Phase != "Running" || p.Metadata.DeletionTimestamp != ""
		})
		if len(running) != count {
			return fmt.Errorf("%d pods of %s run, not %d", len(running), component, count)
		}
		return nil
	})
	return running
}

// checkSpread wants a machine for each pod, and these numbers of pods in the zones that have any.
func checkSpread(t *testing.T, pods []podObject, perZone ...int) {
	t.Helper()
	inZone, onMachine := map[string]int{}, map[string]int{}
	for _, p := range pods {
		assert.Equal(t, p.Spec.NodeName[:1], p.Metadata.Labels[zoneLabel], "the label from which NATS learns its zone")
		inZone[p.Spec.NodeName[:1]]++
		onMachine[p.Spec.NodeName]++
	}
	assert.Equal(t, perZone, slices.Sorted(maps.Values(inZone)), "%s: %v", pods[0].component(), onMachine)
	assert.Len(t, onMachine, len(pods))
}

func checkScheduling(t *testing.T, server apiServer) {
	c := startSimulatedCluster(t, server)
	c.mustHelm(t, "install", release, chart, "--set", "nats.storage.className=zonal,gateway.autoscaling.aheadOfEvents=true")
	checkSpread(t, c.awaitRunning(t, "nats", 3), 1, 1, 1)
	for _, role := range roles {
		checkSpread(t, c.awaitRunning(t, role, 2), 1, 1)
	}

	c.expectedConnections.Store(60_000)
	checkSpread(t, c.awaitRunning(t, "gateway", 6), 2, 2, 2)

	// An upgrade would also replace every pod, which is no part of this test.
	c.mustKubectl(t, "scale", "statefulset", release+"-nats", "--replicas=6")
	nodes := c.awaitRunning(t, "nats", 6)
	checkSpread(t, nodes, 2, 2, 2)
	_, err := c.helm("upgrade", release, chart, "--reset-then-reuse-values")
	assert.ErrorContains(t, err, "nats.nodes is 3, but 6 are running")

	c.natsCatchingUp.Store(true)
	drain := func(machine string) *process {
		return start(t, "the drain of "+machine, exec.Command("kubectl", "--kubeconfig", c.kubeconfig, "--cache-dir", c.cache, "drain", machine, "--delete-emptydir-data"))
	}
	// Both are drained at once. They are in two zones, so that each volume still has a machine.
	other := nodes[slices.IndexFunc(nodes, func(p podObject) bool { return p.Spec.NodeName[0] != nodes[0].Spec.NodeName[0] })]
	c.mustKubectl(t, "wait", "--for=jsonpath={.status.disruptionsAllowed}=1", "pdb/"+release+"-nats")
	drains := []*process{drain(nodes[0].Spec.NodeName), drain(other.Spec.NodeName)}
	require.Eventually(t, func() bool {
		return slices.ContainsFunc(strings.Split(drains[0].log()+drains[1].log(), "\n"), func(line string) bool {
			return strings.Contains(line, "-nats-") && strings.Contains(line, "disruption budget")
		})
	}, patience, poll, "one drain waits")
	c.awaitRunning(t, "nats", 5)

	c.natsCatchingUp.Store(false)
	for _, drain := range drains {
		select {
		case <-drain.exited:
			assert.True(t, drain.command.ProcessState.Success())
		case <-time.After(patience):
			require.Fail(t, "a drain does not end")
		}
	}
	for _, p := range c.awaitRunning(t, "nats", 6) {
		assert.NotContains(t, []string{nodes[0].Spec.NodeName, other.Spec.NodeName}, p.Spec.NodeName)
	}
}
