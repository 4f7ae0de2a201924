//go:build system

package deploy_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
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
		BackoffLimit    int    `yaml:"backoffLimit"`
		Template        struct{ Spec podSpec }
		// Containers are a Pod's.
		Containers []container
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
	EnvFrom []struct {
		Secret struct{ Name string } `yaml:"secretRef"`
	} `yaml:"envFrom"`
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
	return attempt("", "helm", append([]string{"template", release, chart, "--namespace", namespace, "--values", "testdata/own-secret.yaml"}, flags...)...)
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
		"ingress.enabled=true":                "ingress.host is needed",
		"httpRoute.enabled=true":              "httpRoute.parentRefs is needed",
		"oidc.issuer=https://id.example":      "site.publicURL is needed",
		"site.publicURL=play.example":         "publicURL",
		"nats.enabled=false":                  "nats.external.urls is needed",
		"nats.storage.sizeGi=50Gi":            "sizeGi",
		"nats.storage.size=50":                "size",
		"tracing.endpoint=collector":          "endpoint",
		"gateways.replicas=3":                 "gateways",
		"nats.tls.secret=nats-tls":            "secret",
		"ingress.tls=true":                    "tls",
		"projector.replicaCount=3":            "replicaCount",
		"image.tag=20260101":                  "tag",
		"existingSecret=":                     "each render would make new keys",
		"bucket.url=s3://site":                "bucket.secretName is needed",
		"bucket.restore=friday.zip":           "bucket.url is needed",
		"bucket.backupKeep=7d":                "backupKeep",
		"outbound.allow={hooks.internal}":     "allow",
		"nats.nodes=2":                        "nodes",
		"nats.nodes=4,nats.copyPerZone=true":  "each of three zones",
		"gateway.resources.limits.memory=1GB": "no amount of memory",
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

func TestChartDerivesWhatBelongsTogether(t *testing.T) {
	t.Parallel()
	const ingress, route = "ingress.enabled=true,ingress.host=a,", "httpRoute.enabled=true,httpRoute.host=a,httpRoute.parentRefs[0].name=b,"
	for values, want := range map[string]struct{ has, lacks []string }{
		ingress + "gateway.autoscaling.aheadOfEvents=true": {has: []string{
			"--max-connections=15000\n", `averageValue: "10500"`, `proxy-body-size":"64m"`, `MAX_ROSTER_MB, value: "64"`,
			fmt.Sprintf("ACCOUNT_MAX_FILE: %d\n", 120<<30),
		}},
		ingress + "gateway.resources.limits.memory=2Gi,gateway.maxRosterMB=8,nats.nodes=6": {has: []string{
			"--max-connections=36000\n", `proxy-body-size":"8m"`, `MAX_ROSTER_MB, value: "8"`,
			fmt.Sprintf("ACCOUNT_MAX_FILE: %d\n", 120<<30), "-nats-5.hellapagos-nats.games.svc:6222", "-nats-5.hellapagos-nats.games.svc:4222",
		}},
		route + "gateway.resources.limits.memory=0.8G": {
			has: []string{"--max-connections=10000\n", "appProtocol: \"kubernetes.io/ws\"", "timeouts:"}, lacks: []string{"GCPBackendPolicy"},
		},
		route + "httpRoute.gke=true,gateway.resources.limits.memory=128Mi": {
			has: []string{"--max-connections=1000\n", "GCPBackendPolicy"}, lacks: []string{"kubernetes.io/ws", "timeouts:"},
		},
	} {
		manifests := render(t, "--set", values)
		for _, text := range want.has {
			assert.True(t, strings.Contains(manifests, text), "%s lacks %s", values, text)
		}
		for _, text := range want.lacks {
			assert.False(t, strings.Contains(manifests, text), "%s has %s", values, text)
		}
	}
}

func TestChartLetsEachRoleReachOnlyWhatItNeeds(t *testing.T) {
	t.Parallel()
	manifests := render(t, "--values", "testdata/everything.yaml")
	assert.Equal(t, manifests, render(t, "--values", "testdata/everything.yaml"), "a second render")
	texts := map[string]string{}
	for text := range strings.SplitSeq(manifests, "\n---\n") {
		for _, one := range documents[object](t, text) {
			texts[one.Kind+"/"+one.Metadata.Name] = text
		}
	}
	for _, access := range []struct {
		kind, text string
		roles      []string
	}{
		{"Deployment", `secretRef: { name: "bucket" }`, []string{"coordinator", "projector"}},
		{"Deployment", "s3://site/games/archive", []string{"coordinator", "projector"}},
		{"Deployment", "s3://site/games/backups", []string{"projector"}},
		{"Deployment", "--outbound-allow=10.1.2.0/24,fd00::/64", []string{"projector"}},
		{"Deployment", "https://cdn.play.example", []string{"gateway"}},
		{"NetworkPolicy", "port: 9000", []string{"coordinator", "projector"}},
		{"NetworkPolicy", "0.0.0.0/0", []string{"projector"}},
		{"NetworkPolicy", "10.1.2.0/24", []string{"projector"}},
	} {
		for _, role := range roles {
			text := texts[access.kind+"/"+release+"-"+role]
			require.NotEmpty(t, text)
			assert.Equal(t, slices.Contains(access.roles, role), strings.Contains(text, access.text), "%s in the %s's %s", access.text, role, access.kind)
		}
	}
}
