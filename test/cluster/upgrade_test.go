//go:build system && unix

package cluster_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/testkit/promises"
	"hellapagos/test/rig"
)

func TestReplacingTheReleasesRolesInMidTournamentLosesNoMove(t *testing.T) {
	t.Parallel()
	release := *releaseFlag
	if release == "" {
		release = t.TempDir()
		require.NoError(t, rig.BuildRelease(t.Context(), release))
	}
	cluster, conn := startCluster(t, rig.Options{RoleBin: release})
	hall := openHall(t, cluster.URLs(), conn, pace{tables: 4, timer: 20 * time.Second, think: 100 * time.Millisecond})

	// One person among the bots holds each round open until they move, so it spans the replacements.
	const bots, rounds = 29, 3
	host := (&apptest.Site{T: t, URL: cluster.URLs()[0]}).SignUp("Ana")
	plan := apptest.Swiss(rounds, 5)
	plan["options"], plan["timers"] = apptest.Object{"max_rounds": 2}, apptest.Object{"choose": 600, "vote": 600, "board": 600}
	event := host.Host(plan)
	event.Send("join").OK()
	event.Send("add_bots", "count", bots).OK()
	event.Send("start").OK()
	move := func() (over bool) {
		seen := event.Overview()
		if seen.You != nil && seen.You.Game != "" && host.Get("/v1/games/"+seen.You.Game).Code() == "" {
			host.Move(seen.You.Game)
		}
		return apptest.Over(seen)
	}

	hall.awaitPlay(t)
	require.False(t, move())

	// As in the chart, the next old process stops only once a new one is ready. The last old one is a gateway.
	for _, role := range []rig.Role{rig.Coordinator, rig.Projector, rig.Gateway} {
		for _, p := range cluster.Of(role) {
			assert.Contains(t, operate(t, cluster, "format"), "The data is in format 2.", "while %s is of the release", p.Name)
			p.Terminate()
			p.UsePrograms(cluster.Bin)
			require.NoError(t, p.Start())
			apptest.Until(t, p.Name+" is ready", func() bool {
				_, err := p.Get(t.Context(), "/readyz")
				return err == nil
			})
		}
	}
	require.NoError(t, cluster.Revive(t.Context()))
	assert.Contains(t, operate(t, cluster, "format"), "The data is in format 3.")
	require.False(t, move(), "the tournament ended before the last replacement")
	hall.awaitPlay(t)

	apptest.Until(t, "the tournament is over", move)
	hall.close(endPatience)
	for _, id := range hall.gameIDs() {
		// The audit compares views byte for byte with today's, which have more fields than the release's.
		hall.note(id, func(game *promises.Game) { game.Sightings = nil })
	}
	report := hall.audit(t)
	t.Log(report)
	assert.True(t, report.Clean())
	assert.Empty(t, hall.surprises)
	assert.Len(t, event.Tables(), rounds*(bots+1)/5)
	event.RequireRecount()
	assert.Contains(t, operate(t, cluster, "check"), "Nothing is damaged")
}
