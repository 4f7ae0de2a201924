// Package page draws one process's timings on its ops address, for operators who run no Grafana.
// Its pages load nothing from elsewhere.
package page

import (
	"bytes"
	"context"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"hellapagos/internal/ops/timeline"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/telemetry"
)

const (
	sampleInterval = 10 * time.Second
	maxSamples     = int(timeline.SlowestWindow/sampleInterval) + 1
)

//go:embed templates
var files embed.FS

//go:embed templates/refresh.js
var refreshScript string

var policy = func() string {
	hash := sha256.Sum256([]byte(refreshScript))
	return "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; connect-src 'self'; " +
		"script-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
}()

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"readable": readable, "whole": whole, "heightOf": heightOf, "gridLines": gridLines, "percentOf": percentOf,
		"refreshScript": func() template.JS { return template.JS(refreshScript) }, //nolint:gosec // an embedded file
		"clock":         func(at time.Time) string { return at.UTC().Format(time.TimeOnly) },
	}).ParseFS(files, "templates/*.html", "templates/*.css"))
})

// Page keeps the last hour of a process's histograms.
type Page struct {
	service   string
	telemetry *telemetry.Telemetry
	bus       *bus.Conn
	recorder  *timeline.Recorder
	// sampled holds the histograms alone, as gathering everything would ask NATS.
	sampled *prometheus.Registry

	mu      sync.Mutex
	samples []sample
}

// Mount adds the pages to the ops address. recorder is nil in a process that is no coordinator.
func Mount(service string, tel *telemetry.Telemetry, conn *bus.Conn, recorder *timeline.Recorder) *Page {
	p := &Page{
		service: service, telemetry: tel, bus: conn, recorder: recorder,
		sampled: prometheus.NewRegistry(), samples: []sample{{at: time.Now()}},
	}
	p.sampled.MustRegister(tel.StageDurations)
	tel.Ops.HandleFunc("GET /{$}", p.serveOverview)
	if recorder != nil {
		p.sampled.MustRegister(recorder.Durations)
		tel.Ops.HandleFunc("GET /game", p.serveGame)
	}
	return p
}

// Run takes samples until ctx ends.
func (p *Page) Run(ctx context.Context) error {
	for bus.Tick(ctx, sampleInterval) {
		p.mu.Lock()
		p.samples = append(p.samples[max(len(p.samples)+1-maxSamples, 0):], takeSample(p.sampled, time.Now()))
		p.mu.Unlock()
	}
	return nil
}

// heading is what every page shows.
type heading struct {
	Service, Version string
	NotReady         error
	HasGames         bool
}

func (p *Page) heading() heading {
	return heading{p.service, telemetry.Version, p.telemetry.Ready(), p.recorder != nil}
}

type overview struct {
	heading
	From, To time.Time
	Figures  []figure
	Phases   []phaseChart
	Stages   []stageLine
	Slowest  []timeline.Phase
	waitingList
}

func (p *Page) serveOverview(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	now := takeSample(p.sampled, time.Now())
	samples := append(slices.Clone(p.samples), now)
	p.mu.Unlock()
	page := overview{heading: p.heading(), From: samples[0].at, To: now.at, Figures: figures(p.telemetry.Registry), Stages: stageLines(samples)}
	if p.recorder != nil {
		page.Phases, page.Slowest = phaseCharts(samples[0], now), p.recorder.Slowest.List(now.at)
		page.Waiting, page.Total = p.recorder.Waiting(now.at)
		games := page.games()
		for _, phase := range page.Slowest {
			games = append(games, phase.Game)
		}
		page.Names = p.readNames(r.Context(), games...)
	}
	render(w, http.StatusOK, "overview.html", page)
}

func render(w http.ResponseWriter, status int, name string, data any) {
	var page bytes.Buffer
	if err := templates().ExecuteTemplate(&page, name, data); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w)
}
