//go:build system

package deploy_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/otlptest"
)

type rule struct {
	Alert, Expr string
	Labels      map[string]string
}

// renderedRules are the alerts as the chart hands them to the Prometheus Operator.
func renderedRules(t *testing.T) (file string, rules []rule) {
	manifest := render(t, "--set", "monitoring.prometheusOperator=true", "--show-only", "templates/monitoring.yaml")
	for _, object := range documents[struct{ Spec map[string]any }](t, manifest) {
		if object.Spec["groups"] != nil {
			data, err := json.Marshal(object.Spec)
			require.NoError(t, err)
			file = string(data)
		}
	}
	return file, documents[struct{ Groups []struct{ Rules []rule } }](t, file)[0].Groups[0].Rules
}

func TestEachAlertIsTestedAndDocumented(t *testing.T) {
	t.Parallel()
	run(t, "promtool", "test", "rules", "testdata/alerts_test.yml")
	tests, manual := read(t, "testdata/alerts_test.yml"), read(t, repository+"/docs/operators/operations.md")
	_, rules := renderedRules(t)
	for _, rule := range rules {
		if rule.Alert != "" {
			assert.Equal(t, namespace, rule.Labels["namespace"], "%s says which installation it is about", rule.Alert)
			assert.Regexp(t, `alertname: `+rule.Alert+`\s+exp_alerts`, tests, "a case in which it fires")
			assert.Regexp(t, `alertname: `+rule.Alert+` }`, tests, "a case in which it is quiet")
			assert.True(t, strings.Contains(manual, "`"+rule.Alert+"`"), "the manual lacks %s", rule.Alert)
		}
	}
}

type prometheus struct{ api string }

// startPrometheus scrapes the installation, and the one metric that only `serve` has.
func startPrometheus(t *testing.T, in *installation, rules string) prometheus {
	host := newHost()
	start(t, "serve", exec.Command(program("/usr/local/bin/hellapagos"), "serve", "--data", t.TempDir(), "--listen", host+":8080", "--ops-listen", host+":9090"))
	var targets []string
	for _, role := range roles {
		for _, pod := range in.pods[role] {
			targets = append(targets, pod.address("ops"))
		}
	}
	dir, address := t.TempDir(), newHost()+":9090"
	config := fmt.Sprintf(`
global: {scrape_interval: 1s, evaluation_interval: 1s}
rule_files: [%q]
scrape_configs:
  - {job_name: hellapagos, static_configs: [{targets: [%s], labels: {namespace: %[3]s}}]}
  - job_name: serve
    static_configs: [{targets: ["%[4]s:9090"], labels: {job: hellapagos, namespace: %[3]s}}]
    metric_relabel_configs: [{action: keep, source_labels: [__name__], regex: hellapagos_damaged_streams}]`,
		write(t, filepath.Join(dir, "rules.yml"), rules), `"`+strings.Join(targets, `","`)+`"`, namespace, host)
	start(t, "prometheus", exec.Command("prometheus", "--web.listen-address", address, "--enable-feature", "exemplar-storage",
		"--storage.tsdb.path", filepath.Join(dir, "data"), "--config.file", write(t, filepath.Join(dir, "prometheus.yml"), config)))
	p := prometheus{"http://" + address + "/api/v1/"}
	p.expect(t, fmt.Sprintf("sum(up) == %d and count(hellapagos_tournament_tables_open)", len(targets)+1))
	return p
}

// expect waits until a query gives a number. NaN is none.
func (p prometheus) expect(t *testing.T, query string) {
	t.Helper()
	eventually(t, func() error {
		body, err := get(p.api + "query?query=" + url.QueryEscape(query))
		if err == nil && !regexp.MustCompile(`"value":\[[0-9.]+,"-?[0-9]`).MatchString(body) {
			err = fmt.Errorf("no data for %s: %s", query, body)
		}
		return err
	})
}

func dashboardQueries(t *testing.T, in *installation) (queries []string) {
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	require.NoError(t, json.Unmarshal([]byte(in.files["ConfigMap/"+release+"-dashboard"]["hellapagos.json"]), &dashboard))
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, strings.NewReplacer("$namespace", namespace, "$__rate_interval", "10m").Replace(target.Expr))
		}
	}
	return queries
}

// playEverything finishes a tournament and a game, and leaves a watched game in play whose deadlines pass.
func playEverything(t *testing.T, gateway string) {
	players := threePlayers(t, at(gateway))
	startTournament(t, at(gateway), 1)()
	playOneGame(t, gateway)

	g, err := openTable(protocol.Settings{Timers: protocol.Timers{Choose: new(1)}}, players...)
	require.NoError(t, err)
	connect(t, players[0], g)
}

func TestPrometheusHasDataForEveryQuery(t *testing.T) {
	t.Parallel()
	traces := otlptest.Start(t)
	in := install(t, nil, "--set", "gateway.replicas=1,coordinator.replicas=1,projector.replicas=1,tracing.endpoint="+traces.URL)
	file, rules := renderedRules(t)
	server := startPrometheus(t, in, file)
	playEverything(t, in.service())
	// A labelled series is born with its count, so a rate sees only what is played after its first scrape.
	server.expect(t, fmt.Sprintf("min(timestamp(up)) > %d", time.Now().Unix()+1))
	playOneGame(t, in.service())

	queries := dashboardQueries(t, in)
	require.NotEmpty(t, queries)
	for _, rule := range rules {
		// A healthy service passes no threshold, so the measure is asked for without it.
		queries = append(queries, regexp.MustCompile(` [<>] [0-9.]+$`).ReplaceAllString(rule.Expr, ""))
	}
	for _, query := range queries {
		server.expect(t, query)
		// "or vector(0)" would hide a misspelt name.
		for _, name := range regexp.MustCompile(`hellapagos[_:][a-z_:]+`).FindAllString(query, -1) {
			server.expect(t, name)
		}
	}
	t.Logf("%d queries have data", len(queries))
	server.expect(t, `hellapagos_phase_duration_seconds_count{phase="choose",closed_by="deadline"} > 0`)
	server.expect(t, `count(sum by (stage) (hellapagos_stage_duration_seconds_count) > 0) == 5`)
	server.expect(t, `absent(ALERTS{alertname=~".*(RoleDown|Unowned|Parked|Lagging|Degraded|AlmostFull)"})`)

	for _, histogram := range []string{"phase", "stage"} {
		eventually(t, func() error {
			body, _ := get(server.api + "query_exemplars?query=hellapagos_" + histogram + "_duration_seconds_bucket")
			if !slices.ContainsFunc(traces.Spans(), func(span otlptest.Span) bool { return strings.Contains(body, span.Trace) }) {
				return fmt.Errorf("no exemplar of a %s names a trace that arrived: %s", histogram, body)
			}
			return nil
		})
	}

	// Real faults reach the rules.
	latecomer := threePlayers(t, in.service)[0]
	in.stop(in.pods["projector"][0])
	_, err := openTable(protocol.Settings{}, latecomer)
	require.NoError(t, err)
	in.stop(in.pods["nats"][0])
	for _, alert := range []string{`RoleDown",role="projector`, `Lagging",role="projector`, "NATSDegraded"} {
		server.expect(t, `ALERTS{alertname="Hellapagos`+alert+`"}`)
	}
}
