package bus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// NodeTagPrefix begins the one of a NATS node's server_tags that no other node has.
	NodeTagPrefix = "node:"
	zoneTagPrefix = "zone:"
	// nodesWait is how long the nodes have to say that they are there.
	nodesWait = 500 * time.Millisecond
	// A sound copy answers its leader each second, and under load is some writes behind.
	maxCopySilence, maxCopyLag = 3 * time.Second, 256
)

// Server is one node of a NATS cluster.
type Server struct {
	Name string
	// Tag and Zone are its tags "node:…" and "zone:…", or empty.
	Tag, Zone string
}

// Servers lists, by name, the cluster's JetStream nodes that answer. Any account may ask this.
func (c *Conn) Servers(ctx context.Context) (servers []Server, _ error) {
	answers, err := c.nc.SubscribeSync(nats.NewInbox())
	if err != nil {
		return nil, err
	}
	defer func() { _ = answers.Unsubscribe() }()
	if err := c.nc.PublishRequest("$SYS.REQ.ACCOUNT.PING.STATZ", answers.Subject, []byte(`{"include_unused": true}`)); err != nil {
		return nil, err
	}
	waiting, cancel := context.WithTimeout(ctx, nodesWait)
	defer cancel()
	for msg, err := answers.NextMsgWithContext(waiting); err == nil; msg, err = answers.NextMsgWithContext(waiting) {
		var answer struct {
			Server struct {
				Name, Cluster string
				Tags          []string
				JetStream     bool
			}
		}
		if s := &answer.Server; json.Unmarshal(msg.Data, &answer) == nil && s.JetStream && s.Cluster == c.nc.ConnectedClusterName() {
			servers = append(servers, Server{s.Name, tagWith(NodeTagPrefix, s.Tags), tagWith(zoneTagPrefix, s.Tags)})
		}
	}
	slices.SortFunc(servers, func(a, b Server) int { return strings.Compare(a.Name, b.Name) })
	return servers, ctx.Err()
}

func tagWith(prefix string, tags []string) string {
	for _, tag := range tags {
		if strings.HasPrefix(tag, prefix) {
			return tag
		}
	}
	return ""
}

// Location is where a stream is on a cluster.
type Location struct {
	Stream string
	Bytes  uint64
	// Leader is empty during an election.
	Leader string
	// Servers have its copies, and are sorted. Behind are those of them that are down or catching up.
	Servers, Behind []string
	// Moving says that NATS is changing its servers.
	Moving bool
	// Pinned says that it still has the placement of a MoveTo, and PlacedByOperator that it has another.
	Pinned, PlacedByOperator bool
}

// Layout is where the installation's streams are.
type Layout struct {
	// Partitions has each one's event stream and then its command stream.
	Partitions [][]Location
	// Shared are the streams that belong to no partition.
	Shared []Location
}

// All lists every stream.
func (l Layout) All() []Location { return append(slices.Concat(l.Partitions...), l.Shared...) }

// streamInfo has what the client library's lacks.
type streamInfo struct {
	Config  jetstream.StreamConfig
	State   struct{ Bytes uint64 }
	Cluster struct {
		Leader   string
		Desired  *struct{}
		Replicas []struct {
			Name                      string
			Current, Offline, Pending bool
			Active                    time.Duration
			Lag                       uint64
		}
	}
}

func (info streamInfo) location() Location {
	at := Location{Stream: info.Config.Name, Bytes: info.State.Bytes, Leader: info.Cluster.Leader}
	if at.Leader != "" {
		at.Servers = []string{at.Leader}
	}
	for _, replica := range info.Cluster.Replicas {
		at.Servers = append(at.Servers, replica.Name)
		keepsUp := replica.Current || replica.Lag > 0 && replica.Lag <= maxCopyLag
		if !keepsUp || replica.Offline || replica.Pending || replica.Active > maxCopySilence {
			at.Behind = append(at.Behind, replica.Name)
		}
	}
	slices.Sort(at.Servers)
	at.Moving = info.Cluster.Desired != nil || len(at.Servers) > info.Config.Replicas
	if placement := info.Config.Placement; placement != nil {
		isOthers := func(tag string) bool { return !strings.HasPrefix(tag, "!"+NodeTagPrefix) }
		at.PlacedByOperator = placement.Cluster != "" || slices.ContainsFunc(placement.Tags, isOthers)
		at.Pinned = !at.PlacedByOperator
	}
	return at
}

// Location asks the stream's leader where its copies are.
func (s Stream) Location(ctx context.Context) (Location, error) {
	var info streamInfo
	err := s.request(ctx, "INFO", nil, &info)
	return info.location(), err
}

// Layout fails if any stream does not answer.
func (c *Conn) Layout(ctx context.Context) (layout Layout, err error) {
	locate := func(streams ...string) (found []Location) {
		for _, name := range streams {
			if err == nil {
				var at Location
				at, err = c.Stream(name).Location(ctx)
				found = append(found, at)
			}
		}
		return found
	}
	for partition := range c.Partitions() {
		layout.Partitions = append(layout.Partitions, locate(eventStream(partition), commandStream(partition)))
	}
	layout.Shared = locate(storeStream, resultStream, chatStream, snapshotStream, leaseStream)
	return layout, err
}

// CopiesBehind is how many nodes have a copy that is down or catching up. One that is just being made does not count.
func (c *Conn) CopiesBehind(ctx context.Context) (int, error) {
	if !c.IsClustered() {
		return 0, nil
	}
	layout, err := c.Layout(ctx)
	behind := map[string]bool{}
	for _, at := range layout.All() {
		for _, server := range at.Behind {
			if !at.Moving {
				behind[server] = true
			}
		}
	}
	return len(behind), err
}

// Replicas is how many copies each stream has. It is 0 until Install has returned.
func (c *Conn) Replicas() int { return c.replicas }

// MoveTo has NATS begin to move the stream to the wanted ones of all servers. It fills the new copies
// before it drops the old. NATS takes no list of servers, so the placement rules out all the others.
func (s Stream) MoveTo(ctx context.Context, wanted []string, all []Server) error {
	placement := &jetstream.Placement{}
	for _, server := range all {
		if !slices.Contains(wanted, server.Name) {
			placement.Tags = append(placement.Tags, "!"+server.Tag)
		}
	}
	return s.setPlacement(ctx, placement)
}

// Unpin leaves the stream where it is, and lets NATS use any server if it has to replace a copy.
func (s Stream) Unpin(ctx context.Context) error { return s.setPlacement(ctx, nil) }

func (s Stream) setPlacement(ctx context.Context, placement *jetstream.Placement) error {
	// Settings that the client library does not know must stay as they are.
	var info struct{ Config map[string]json.RawMessage }
	if err := s.request(ctx, "INFO", nil, &info); err != nil {
		return err
	}
	if info.Config == nil {
		return errors.New("NATS gave no configuration")
	}
	info.Config["placement"], _ = json.Marshal(placement)
	config, _ := json.Marshal(info.Config)
	return s.request(ctx, "UPDATE", config, &struct{}{})
}

// HandLeadTo has the stream's leader step down for another of its servers, which takes no election time-out.
func (s Stream) HandLeadTo(ctx context.Context, server string) error {
	request, _ := json.Marshal(map[string]any{"placement": map[string]string{"preferred": server}})
	return s.request(ctx, "LEADER.STEPDOWN", request, &struct{}{})
}

func (s Stream) request(ctx context.Context, verb string, request []byte, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if err := s.conn.manage(ctx, "$JS.API.STREAM."+verb+"."+s.name, request, answer); err != nil {
		return fmt.Errorf("stream %s: %w", s.name, err)
	}
	return nil
}
