//go:build system

package deploy_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/test/seaweed"
)

// The site has six NATS nodes in three zones, and comes back on three.
func TestChartKeepsASiteInABucketAndRestoresIt(t *testing.T) {
	t.Parallel()
	store, err := seaweed.Start()
	require.NoError(t, err)
	t.Cleanup(store.Close)
	id, secret := os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY")
	secrets := map[string]map[string]string{release: newKeys(), "bucket": {"AWS_ACCESS_KEY_ID": id, "AWS_SECRET_ACCESS_KEY": secret}}
	values := fmt.Sprintf("gateway.replicas=1,coordinator.replicas=1,projector.replicas=1,"+
		"bucket.url=s3://%s/games/,bucket.endpoint=http://%s,bucket.secretName=bucket,", seaweed.Bucket, store.Address)
	client, err := minio.New(store.Address, &minio.Options{Creds: credentials.NewStaticV4(id, secret, "")})
	require.NoError(t, err)
	awaitFile := func(prefix string, wanted func(name string) bool) (found string) {
		eventually(t, func() error {
			for file := range client.ListObjectsIter(t.Context(), seaweed.Bucket, minio.ListObjectsOptions{Prefix: prefix, Recursive: true}) {
				if file.Err == nil && wanted(file.Key) {
					found = strings.TrimPrefix(file.Key, prefix)
					return nil
				}
			}
			return errors.New("no such file in " + prefix)
		})
		return found
	}

	lost := install(t, secrets, "--set", values+"nats.nodes=6,nats.copyPerZone=true,bucket.archiveAfter=1s,bucket.backupEvery=3s")
	checkCopiesAreInThreeZones(t, lost)
	require.NoError(t, store.Await(t.Context()))
	players := threePlayers(t, lost.service)
	g, err := openTable(protocol.Settings{}, players...)
	require.NoError(t, err)
	_, err = g.play(func() {})
	require.NoError(t, err)
	awaitFile("games/archive/", func(name string) bool { return strings.Contains(name, g.id) })
	awaitFile("games/backups/archived/", func(name string) bool { return strings.Contains(name, g.id) })
	copiedBy := "games/backups/hellapagos-" + time.Now().UTC().Format("20060102T150405")
	backup := awaitFile("games/backups/", func(name string) bool { return strings.HasSuffix(name, ".zip") && name > copiedBy })
	var nothing []byte
	require.NoError(t, players[0].call(http.MethodDelete, "/v1/me", nil, &nothing))
	awaitFile("games/backups/revocations/", func(name string) bool { return strings.Contains(name, players[0].ID) })
	lost.destroy()

	restored := install(t, secrets, "--set", values+"bucket.restore="+backup)
	require.Empty(t, restored.workloads["projector"].Kind, "no role runs during a restore")
	said, err := restored.runTask("restore")
	require.NoError(t, err, said)
	assert.Contains(t, said, "Applied the revocations")
	for _, object := range documents[object](t, render(t, "--set", values+"gateway.autoscaling.enabled=false", "--show-only", "templates/roles.yaml")) {
		restored.add(object)
	}
	restored.launchRoles()

	erased, kept := players[0], players[1]
	erased.gateway, kept.gateway = restored.service, restored.service
	assert.ErrorContains(t, erased.call(http.MethodGet, "/v1/me", nil, &nothing), "401")
	require.NoError(t, kept.call(http.MethodGet, "/v1/me", nil, &nothing))
	require.NoError(t, kept.call(http.MethodGet, g.path("/record"), nil, &nothing))
	said, err = restored.runTask("smoke")
	require.NoError(t, err, said)
	assert.Contains(t, said, "ok      verify its record")
}

func checkCopiesAreInThreeZones(t *testing.T, in *installation) {
	conn, err := nats.Connect("nats://"+in.pods["nats"][0].address("client"), nats.UserInfo("core", in.files["Secret/"+release]["core-password"]))
	require.NoError(t, err)
	defer conn.Close()
	streams, err := conn.JetStream()
	require.NoError(t, err)
	zoneOf := map[string]string{}
	for _, node := range in.pods["nats"] {
		zoneOf[node.name] = node.zone
		status, err := get("http://" + node.address("monitor") + "/varz")
		require.NoError(t, err)
		assert.Contains(t, status, `"node:`+node.name+`"`, "the tag by which streams are moved to it")
	}
	eventually(t, func() error {
		holders := map[string]bool{}
		for stream := range streams.Streams() {
			if stream.Cluster == nil {
				return fmt.Errorf("%s has no leader", stream.Config.Name)
			}
			found := []string{zoneOf[stream.Cluster.Leader]}
			for _, peer := range stream.Cluster.Replicas {
				found, holders[peer.Name] = append(found, zoneOf[peer.Name]), true
			}
			if slices.Sort(found); !slices.Equal(found, zones) {
				return fmt.Errorf("%s is in the zones %v", stream.Config.Name, found)
			}
		}
		if len(holders) < len(zoneOf) {
			return fmt.Errorf("only %v hold copies", holders)
		}
		return nil
	})
}
