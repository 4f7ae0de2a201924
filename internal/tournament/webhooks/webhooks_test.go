package webhooks

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/protocol"
)

func TestAFailingReceiverIsTriedEverMoreRarelyAndSwitchedOffAfterADay(t *testing.T) {
	began := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	fail := func(p *progress, at time.Time, status int) {
		p.note(attempt{delivery: protocol.WebhookDelivery{At: at, Status: status}})
	}
	p := progress{RetryAt: began}
	for p.RetryAt.Before(began.Add(time.Minute)) {
		fail(&p, p.RetryAt, http.StatusBadGateway)
	}
	assert.WithinDuration(t, began.Add(time.Minute), p.RetryAt, 15*time.Second, "a minute's outage is soon made up")
	recovered := p
	recovered.note(attempt{delivery: protocol.WebhookDelivery{Delivered: true}})
	assert.Equal(t, progress{Deliveries: recovered.Deliveries}, recovered)

	for !p.Off {
		fail(&p, p.RetryAt, http.StatusBadGateway)
	}
	assert.WithinRange(t, p.Deliveries[0].At, began.Add(24*time.Hour), began.Add(24*time.Hour+longestWait))
	assert.Less(t, p.Failures, 200)
	assert.Len(t, p.Deliveries, listedDeliveries)

	var afterOurOutage, gone, limited progress
	fail(&afterOurOutage, began, http.StatusBadGateway)
	fail(&afterOurOutage, began.Add(48*time.Hour), http.StatusBadGateway)
	assert.False(t, afterOurOutage.Off)
	fail(&gone, began, http.StatusGone)
	assert.True(t, gone.Off)
	limited.note(attempt{delivery: protocol.WebhookDelivery{At: began, Status: http.StatusTooManyRequests}, retryAfter: time.Minute})
	assert.Equal(t, began.Add(time.Minute), limited.RetryAt)
}

func TestPeoplesWordsStayTextInALine(t *testing.T) {
	event := protocol.FeedEvent{Type: protocol.FeedTableFinished, Data: protocol.FeedData{Round: 1, Table: 2, Seats: []protocol.FeedEntrant{
		{Name: "@everyone", Won: true}, {Name: "<@123> **x**", Won: true}, {Name: "[a](https://b)", Won: true}, {Name: "/ban", Won: true}, {Entrant: 7, Won: true}, {Name: "Lost"},
	}}}
	shown := func(q quote) string { return strings.ReplaceAll(lineOf("# Cup\n> one", event, q), "\u200b", "·") }
	assert.Equal(t, `\# Cup \> one: Round 1, table 2 has finished. Won by @·everyone, \<@·123\> \*\*x\*\*, \[a\](https\://b), /·ban, entrant 7.`, shown(discordText))
	assert.Equal(t, `# Cup > one: Round 1, table 2 has finished. Won by @·everyone, <@·123> **x**, [a](https://b), /·ban, entrant 7.`, shown(plainText))

	long := strings.Repeat("*@😀", 700)
	for _, event := range []protocol.FeedEvent{
		{Type: protocol.FeedAnnouncement, Data: protocol.FeedData{Text: long}},
		{Type: protocol.FeedRuling, Data: protocol.FeedData{Entrants: slices.Repeat([]protocol.FeedEntrant{{Name: long}}, 100)}},
	} {
		assert.LessOrEqual(t, len(utf16.Encode([]rune(lineOf(long, event, discordText)))), 2000)
	}
}
