package domain_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain/view"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/gametest"
)

// hostedByAnn is a lobby of ann, who hosts it, a bot, bob and cy.
func hostedByAnn(t *testing.T) *gametest.Table {
	table := gametest.New(t, 1).Create("ann", protocol.NewTable{Bots: []protocol.Strength{protocol.Easy}})
	table.Must("bob", table.JoinOrder(""))
	table.Must("cy", table.JoinOrder(""))
	return table
}

func pausedByAnn(t *testing.T) *gametest.Table {
	table := hostedByAnn(t)
	table.Send("ann", protocol.Start)
	table.Send("ann", protocol.Pause)
	return table
}

func aboutPlayer(kind protocol.CommandType, player string) protocol.Order {
	return protocol.Order{Command: protocol.Command{Type: kind, Player: player}}
}

func TestAClaimPassesTheHostsRoleAfterAMinute(t *testing.T) {
	for next, table := range map[protocol.CommandType]*gametest.Table{protocol.Start: hostedByAnn(t), protocol.Resume: pausedByAnn(t)} {
		due := table.Now.Add(time.Minute)
		table.Send("cy", protocol.ClaimHost)
		table.Now = table.Now.Add(30 * time.Second)
		assert.Empty(t, table.Send("bob", protocol.ClaimHost), "the first claim stands")
		assert.Empty(t, table.Must("", aboutPlayer(protocol.KeepHost, "bob")))
		assert.Equal(t, &protocol.HostClaim{Player: "cy", Due: due}, view.Public(table.State, 0, nil).HostClaim)
		assert.Equal(t, "ann", table.Host())

		table.Ring()
		assert.Equal(t, due, table.Now)
		assert.Equal(t, "cy", table.Host())
		_, err := table.Try("ann", gametest.Plain(next))
		assert.Equal(t, protocol.NotHost, protocol.CodeOf(err))
		assert.NotEmpty(t, table.Send("cy", next))
	}
}

func TestAnOutageLeavesAClaimedHostTimeToComeBack(t *testing.T) {
	table := hostedByAnn(t)
	table.Send("cy", protocol.ClaimHost)
	outage := protocol.Order{Command: protocol.Command{Type: protocol.Extend}, From: table.Now, Until: table.Now.Add(10 * time.Second)}
	assert.Empty(t, table.Must("", outage))
	outage.Until = table.Now.Add(time.Hour)
	table.Must("", outage)
	assert.Equal(t, &protocol.HostClaim{Player: "cy", Due: outage.Until.Add(20 * time.Second)}, table.HostClaim)
	assert.Empty(t, table.Must("", outage))
}

func TestWhatEndsAClaim(t *testing.T) {
	for name, c := range map[string]struct {
		table *gametest.Table
		by    string
		order protocol.Order
	}{
		"the host sends anything": {hostedByAnn(t), "ann", gametest.Plain(protocol.Join)},
		"the host is connected":   {pausedByAnn(t), "", aboutPlayer(protocol.KeepHost, "ann")},
		"the claimant leaves":     {hostedByAnn(t), "cy", gametest.Plain(protocol.Leave)},
		"the clock runs again":    {pausedByAnn(t), "", gametest.Plain(protocol.Resume)},
		"the table is over":       {pausedByAnn(t), "", gametest.Plain(protocol.Abort)},
	} {
		c.table.Send("cy", protocol.ClaimHost)
		wake := c.table.TimeOut()
		c.table.Must(c.by, c.order)
		assert.Nil(t, c.table.HostClaim, name)
		_, err := c.table.Try("", wake)
		assert.Equal(t, protocol.StaleStep, protocol.CodeOf(err), name)
		assert.Equal(t, "ann", c.table.Host(), name)
	}
}

func TestWhoCannotClaim(t *testing.T) {
	running := hostedByAnn(t)
	running.Send("ann", protocol.Start)
	hostless := gametest.New(t, 1).Create("", protocol.NewTable{Seated: []protocol.Sitter{{Player: "a"}, {Player: "b"}, {Player: "c"}}})
	hostless.Send("", protocol.Pause)
	code := func(table *gametest.Table, by string) protocol.Code {
		_, err := table.Try(by, gametest.Plain(protocol.ClaimHost))
		return protocol.CodeOf(err)
	}
	assert.Equal(t, protocol.IllegalMove, code(running, "bob"))
	assert.Equal(t, protocol.Forbidden, code(hostless, "a"))
	assert.Equal(t, protocol.NotSeated, code(hostedByAnn(t), "stranger"))
	for _, kind := range []protocol.CommandType{protocol.PassHost, protocol.KeepHost} {
		_, err := running.Try("bob", aboutPlayer(kind, "ann"))
		assert.Equal(t, protocol.Malformed, protocol.CodeOf(err), "only the service may send %s", kind)
	}
}

func TestAnErasedOrBannedHostPassesTheRoleOnAtOnce(t *testing.T) {
	table := hostedByAnn(t)
	assert.Empty(t, table.Must("", aboutPlayer(protocol.PassHost, "cy")))
	table.Must("", aboutPlayer(protocol.PassHost, "ann"))
	require.Equal(t, "bob", table.Host())
	table.Send("cy", protocol.Leave)
	assert.Equal(t, "bob", table.Host(), "a guest's leaving must not hand the role back")

	table = pausedByAnn(t)
	table.Send("bob", protocol.Leave)
	table.Must("", aboutPlayer(protocol.PassHost, "ann"))
	assert.Equal(t, "cy", table.Host(), "bob is away")
}
