//go:build system

package deploy_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

const (
	chart     = repository + "/deploy/helm/hellapagos"
	release   = "hellapagos"
	namespace = "games"
)

// object is as much of a Kubernetes object as the tests read.
type object struct {
	Kind     string
	Metadata struct{ Name string }
	Data     map[string]string
	Spec     struct {
		Replicas        int
		ServiceName     string `yaml:"serviceName"`
		MinReadySeconds int    `yaml:"minReadySeconds"`
		Template        struct{ Spec podSpec }
	}
}

type podSpec struct {
	GraceSeconds int `yaml:"terminationGracePeriodSeconds"`
	Containers   []container
	Volumes      []struct {
		Name      string
		ConfigMap struct{ Name string } `yaml:"configMap"`
		Secret    struct {
			Name string `yaml:"secretName"`
		}
	}
}

type container struct {
	Command, Args []string
	Env           []struct {
		Name, Value string
		From        struct {
			Secret struct{ Name, Key string } `yaml:"secretKeyRef"`
			Field  struct {
				Path string `yaml:"fieldPath"`
			} `yaml:"fieldRef"`
		} `yaml:"valueFrom"`
	}
	Ports []struct {
		Name   string
		Number int `yaml:"containerPort"`
	}
	Mounts []struct {
		Name string
		Path string `yaml:"mountPath"`
	} `yaml:"volumeMounts"`
	Startup   probe `yaml:"startupProbe"`
	Liveness  probe `yaml:"livenessProbe"`
	Readiness probe `yaml:"readinessProbe"`
	Lifecycle struct {
		PreStop struct {
			Exec  struct{ Command []string }
			Sleep struct{ Seconds int }
		} `yaml:"preStop"`
	}
}

type probe struct {
	Get struct{ Path, Port string } `yaml:"httpGet"`
}

func template(flags ...string) (string, error) {
	return attempt("", "helm", append([]string{"template", release, chart, "--namespace", namespace}, flags...)...)
}

func render(t *testing.T, flags ...string) string {
	t.Helper()
	manifests, err := template(flags...)
	require.NoError(t, err)
	return manifests
}

func documents[T any](t *testing.T, manifests string) []T {
	t.Helper()
	var all []T
	for decoder := yaml.NewDecoder(strings.NewReader(manifests)); ; {
		var one T
		err := decoder.Decode(&one)
		if errors.Is(err, io.EOF) {
			return all
		}
		require.NoError(t, err)
		all = append(all, one)
	}
}

func TestChartNamesTheCauseOfBadValues(t *testing.T) {
	t.Parallel()
	for values, cause := range map[string]string{
		"ingress.enabled=true":           "ingress.host is needed",
		"httpRoute.enabled=true":         "httpRoute.parentRefs is needed",
		"oidc.issuer=https://id.example": "site.publicURL is needed",
		"site.publicURL=play.example":    "publicURL",
		"nats.enabled=false":             "nats.external.urls is needed",
		"nats.storage.sizeGi=50Gi":       "sizeGi",
		"nats.storage.size=50":           "size",
		"tracing.endpoint=collector":     "endpoint",
		"gateways.replicas=3":            "gateways",
		"nats.tls.secret=nats-tls":       "secret",
		"ingress.tls=true":               "tls",
		"projector.replicaCount=3":       "replicaCount",
		"image.tag=20260101":             "tag",
	} {
		_, err := template("--set", values)
		if assert.Error(t, err, values) {
			_, complaint, _ := strings.Cut(err.Error(), "\n")
			assert.Contains(t, complaint, cause)
		}
	}
}

func TestChartBelievesOneProxy(t *testing.T) {
	t.Parallel()
	assert.Contains(t, render(t, "--set", "ingress.enabled=true,ingress.host=play.example"), "- --trusted-hops=1\n")
	assert.NotContains(t, render(t), "--trusted-")
}

func TestChartTurnsConnectionsAwayBeforeAGatewayRunsOutOfMemory(t *testing.T) {
	t.Parallel()
	assert.Contains(t, render(t), "- --max-connections=15000\n")
}
