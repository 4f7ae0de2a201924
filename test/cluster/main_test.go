//go:build system && unix

// Package cluster_test runs real processes on a three-node NATS cluster, and breaks them.
package cluster_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/test/rig"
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
	return m.Run()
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
