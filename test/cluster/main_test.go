//go:build system && unix

// Package cluster_test runs real processes on a NATS cluster, and breaks them.
package cluster_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/test/rig"
	"hellapagos/test/seaweed"
)

var (
	binFlag     = flag.String("bin", "", "a folder that holds the built programs and nats-server")
	releaseFlag = flag.String("release", "", "a folder that holds the last release's built programs")
	keep        = flag.Bool("keep", false, "keep each cluster's folder, as is done after a failure")
)

func TestMain(m *testing.M) {
	flag.Parse()
	os.Exit(withPrograms(m))
}

func withPrograms(m *testing.M) int {
	if *binFlag == "" {
		var err error
		if *binFlag, err = os.MkdirTemp("", "hellapagos-bin"); err == nil {
			defer os.RemoveAll(*binFlag)
			err = rig.Build(context.Background(), *binFlag)
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
	}
	defer func() {
		if s3 != nil {
			s3.Close()
		}
	}()
	return m.Run()
}

var (
	s3      *seaweed.Server
	startS3 = sync.OnceValue(func() (err error) {
		s3, err = seaweed.Start()
		return err
	})
)

// withBucket has a cluster archive each log soon after its end, under a prefix of the one SeaweedFS. That is slow
// to start, and the cluster need not wait for it.
func withBucket(t *testing.T, prefix string, options rig.Options) rig.Options {
	require.NoError(t, startS3())
	options.S3 = s3.Address
	options.ProjectorEnv = append(options.ProjectorEnv, "HELLAPAGOS_ARCHIVE="+inBucket(prefix+"/archive"), "HELLAPAGOS_ARCHIVE_AFTER=1s")
	return options
}

func inBucket(path string) string { return "s3://" + seaweed.Bucket + "/" + path }

func awaitArchived(t *testing.T, conn *bus.Conn, key decider.Key) {
	t.Helper()
	apptest.Until(t, "the log has moved to the archive", func() bool {
		archived, _ := conn.Archived(t.Context(), key)
		_, err := conn.LastInStream(t.Context(), key)
		return archived.Exists() && errors.Is(err, bus.ErrNotFound)
	})
}

// scratch is a folder that outlives a failed test, for the logs in it.
func scratch(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "hellapagos-cluster")
	require.NoError(t, err)
	t.Cleanup(func() {
		if t.Failed() || *keep {
			t.Log("the logs and data are in", dir)
		} else {
			require.NoError(t, os.RemoveAll(dir))
		}
	})
	return dir
}

func startCluster(t testing.TB, options rig.Options) (*rig.Cluster, *bus.Conn) {
	t.Helper()
	options.Dir, options.Bin = scratch(t), *binFlag
	cluster, err := rig.Start(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(cluster.Close)
	conn, err := cluster.Connect(t.Context())
	require.NoError(t, err)
	t.Cleanup(conn.Close)
	return cluster, conn
}
