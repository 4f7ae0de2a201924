package filestore

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hellapagos/internal/pipeline/bus"
)

// NodeReport is what was found in the store folder of a cluster's node.
type NodeReport struct {
	// Replicated streams are damaged here, and other nodes have them too. Irreplaceable ones may have no other copy.
	Replicated, Irreplaceable []Damage
	// Disposable streams may have no other copy either, and hold nothing that lasts.
	Disposable []Damage
	// Unread names each stream whose files are in a form that only NATS can read, and why.
	Unread []string
}

// InspectNode reads every record in the store folder of a cluster's node. A stream that only ends
// early is not damaged there: NATS fetches the rest.
func InspectNode(store string, running bool) (report NodeReport, err error) {
	if _, err := os.Stat(store); err != nil {
		return report, err
	}
	var inspections []*inspection
	for _, account := range namesIn(filepath.Join(store, "jetstream")) {
		for _, s := range streamsIn(filepath.Join(store, "jetstream", account, "streams")) {
			if form := s.unreadableForm(); form != "" {
				report.Unread = append(report.Unread, fmt.Sprintf("stream %s is %s", s.name, form))
			} else {
				inspections = append(inspections, &inspection{stream: s})
			}
		}
	}
	found, err := inspectAll(inspections, running)
	for _, damage := range found {
		switch {
		case stream{damage.Stream, damage.dir}.copies() > 1:
			report.Replicated = append(report.Replicated, damage)
		case bus.IsOurs(damage.Stream) && damage.Disposable():
			report.Disposable = append(report.Disposable, damage)
		default:
			report.Irreplaceable = append(report.Irreplaceable, damage)
		}
	}
	return report, err
}

func streamsIn(dir string) (streams []stream) {
	for _, name := range namesIn(dir) {
		streams = append(streams, stream{name, filepath.Join(dir, name)})
	}
	return streams
}

type streamConfig struct {
	Replicas    int    `json:"num_replicas"`
	Compression string `json:"compression"`
}

// config is zero unless the stream's configuration is sound.
func (s stream) config() (config streamConfig) {
	if s.hasSoundConfig() {
		stored, _ := os.ReadFile(s.path(configFile))
		_ = json.Unmarshal(stored, &config)
	}
	return config
}

func (s stream) unreadableForm() string {
	isKey := func(name string) bool { return strings.HasSuffix(name, ".key") }
	if slices.ContainsFunc(slices.Concat(namesIn(s.dir), namesIn(s.path(blocksFolder))), isKey) {
		return "encrypted"
	}
	if compression := s.config().Compression; compression != "" && compression != "none" {
		return "compressed"
	}
	return ""
}

// copies is how many nodes hold the stream, or 0 if that is unknown. All streams of an installation
// have the same number, so its others tell it where the stream's own configuration is damaged.
func (s stream) copies() int {
	if own := s.config().Replicas; own > 0 || !bus.IsOurs(s.name) {
		return own
	}
	for _, other := range streamsIn(filepath.Dir(s.dir)) {
		if replicas := other.config().Replicas; replicas > 0 && bus.IsLasting(other.name) {
			return replicas
		}
	}
	return 0
}
