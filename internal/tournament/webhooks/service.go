// Package webhooks posts a tournament's feed to the addresses that its organisers give. The log says which
// webhooks there are, and the vault holds each one's address, secret and progress.
package webhooks

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/pipeline/outbound"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/texts"
)

const secretBytes = 32

type addition struct {
	ID string `json:"id"`
	// Secret and Since are set for a webhook that a series passes on.
	Secret string    `json:"secret,omitempty"`
	Since  time.Time `json:"since,omitzero"`
	protocol.NewWebhook
}

var (
	addQuery    = rpc.Write[service.Request[addition], protocol.WebhookCreated]{Name: "webhook-add"}
	removeQuery = rpc.Write[service.Request[string], int]{Name: "webhook-remove"}
	testQuery   = rpc.Write[service.Request[string], protocol.WebhookDelivery]{Name: "webhook-test"}
	listQuery   = rpc.Read[service.Question, protocol.WebhookList]{Name: "webhook-list"}
)

// Service has the webhooks of one partition's tournaments.
type Service struct {
	*service.Service
	partition *projector.Partition
	client    *outbound.Client
	// progress has TOURNAMENT.WEBHOOK.
	progress vault.Bucket
	// delivering has the ID of each webhook that some task is delivering to.
	delivering sync.Map
}

// New makes a service.
func New(tournaments *service.Service, partition *projector.Partition, client *outbound.Client) *Service {
	return &Service{Service: tournaments, partition: partition, client: client, progress: vault.NewBucket(tournaments.Bus, "webhook-progress")}
}

// Endpoints are the requests that the service answers for its partition.
func (s *Service) Endpoints() rpc.Service {
	return rpc.Service{addQuery.By(s.add), removeQuery.By(s.remove), testQuery.By(s.test), listQuery.By(s.list)}
}

// receiver is the secret part of a webhook. It is zero once whoever added that is erased.
type receiver struct {
	URL    string `json:"url"`
	Secret string `json:"secret"`
}

func (s *Service) receiverOf(ctx context.Context, tournament string, hook rules.Webhook) (to receiver, _ error) {
	stored, err := s.Texts.Load(ctx, texts.Ref{Tournament: tournament, Key: hook.Key, Author: hook.By})
	if stored != "" && json.Unmarshal([]byte(stored), &to) != nil {
		err = errors.New("a webhook's stored address is damaged")
	}
	return to, err
}

func (s *Service) add(ctx context.Context, r service.Request[addition]) (created protocol.WebhookCreated, _ error) {
	t, err := s.OpenFold(ctx, r.Tournament)
	if err != nil {
		return created, err
	}
	if _, retried := t.Accepted(r.By, r.Body.ID); !retried {
		if err := s.sendAddition(ctx, t, r); err != nil {
			return created, err
		}
	}
	// Of two copies of a request, only one's secret is kept.
	_, hook, err := s.find(ctx, service.Request[string]{Tournament: r.Tournament, By: r.By, Body: r.Body.ID})
	if err != nil {
		return created, err
	}
	to, err := s.receiverOf(ctx, t.ID, hook)
	return protocol.WebhookCreated{ID: hook.ID, Secret: to.Secret}, err
}

func (s *Service) sendAddition(ctx context.Context, t *service.Tournament, r service.Request[addition]) error {
	stage, order := vault.NewStage(), rules.NewOrder(protocol.DoAddWebhook)
	hook := rules.Webhook{ID: r.Body.ID, Key: stage.ID, By: r.By, Since: r.Body.Since, Format: cmp.Or(r.Body.Format, protocol.WebhookStandard)}
	hook.Types = slices.DeleteFunc(slices.Clone(protocol.FeedTypes), func(one protocol.FeedType) bool {
		return len(r.Body.Types) > 0 && !slices.Contains(r.Body.Types, one)
	})
	order.ID, order.Webhook = hook.ID, &hook
	if err := t.Check(r.By, order); err != nil {
		return err
	}
	if err := cmp.Or(s.client.Check(ctx, "url", r.Body.URL), checkChat(r.Body.URL), s.checkCopy(ctx, t, r.Body)); err != nil {
		return err
	}
	stored, _ := json.Marshal(receiver{r.Body.URL, cmp.Or(r.Body.Secret, newSecret())})
	if err := s.Texts.Stage(ctx, stage, texts.Ref{Tournament: t.ID, Key: hook.Key, Author: hook.By}, string(stored)); err != nil {
		return err
	}
	_, err := t.SendStaged(ctx, r.By, order, stage)
	return err
}

func newSecret() string {
	secret := make([]byte, secretBytes)
	_, _ = rand.Read(secret)
	return "whsec_" + base64.StdEncoding.EncodeToString(secret)
}

// find refuses anyone but an organiser.
func (s *Service) find(ctx context.Context, r service.Request[string]) (t *service.Tournament, hook rules.Webhook, err error) {
	if t, err = s.OpenAsOrganiser(ctx, r.Tournament, r.By); err != nil {
		return nil, hook, err
	}
	var found bool
	t.View(func(state *rules.State) { hook, found = state.Webhook(r.Body) })
	if !found {
		return nil, hook, rules.ErrNoWebhook
	}
	return t, hook, nil
}

func (s *Service) remove(ctx context.Context, r service.Request[string]) (int, error) {
	t, err := s.OpenFold(ctx, r.Tournament)
	if err != nil {
		return 0, err
	}
	order := rules.NewOrder(protocol.DoRemoveWebhook)
	order.ID, order.Webhook = rpc.RequestID(ctx), &rules.Webhook{ID: r.Body}
	if err := t.Check(r.By, order); err != nil {
		return 0, err
	}
	version, err := t.Send(ctx, r.By, order)
	if err == nil {
		t.Settle(ctx)
	}
	return version, err
}

// test takes no place in the order of the feed, and changes nothing but the list of deliveries.
func (s *Service) test(ctx context.Context, r service.Request[string]) (delivery protocol.WebhookDelivery, _ error) {
	t, hook, err := s.find(ctx, r)
	if err != nil {
		return delivery, err
	}
	to, err := s.receiverOf(ctx, t.ID, hook)
	if err != nil || to.URL == "" {
		return delivery, cmp.Or(err, protocol.Refuse(protocol.Conflict, "the webhook's address was erased with whoever added it; add it again"))
	}
	event := protocol.FeedEvent{
		ID: "test-" + rpc.RequestID(ctx), Type: protocol.FeedTest, At: time.Now().UTC().Truncate(time.Millisecond), Data: protocol.FeedData{Tournament: t.ID},
	}
	outcome, err := s.post(ctx, t, hook, to, event)
	if err != nil {
		return delivery, err
	}
	delivery = deliveryOf(event, outcome)
	_, err = vault.Update(ctx, s.progress, t.ID+"."+hook.ID, 0, func(p *progress) error {
		p.list(delivery)
		return nil
	})
	return delivery, err
}

func (s *Service) list(ctx context.Context, q service.Question) (protocol.WebhookList, error) {
	list := protocol.WebhookList{Webhooks: []protocol.Webhook{}}
	t, err := s.OpenAsOrganiser(ctx, q.Tournament, q.By)
	if err != nil {
		return list, err
	}
	var hooks []rules.Webhook
	t.View(func(state *rules.State) { hooks = slices.Clone(state.Webhooks) })
	for _, hook := range hooks {
		to, unread := s.receiverOf(ctx, t.ID, hook)
		p, err := vault.Load[progress](ctx, s.progress, t.ID+"."+hook.ID)
		if err := cmp.Or(unread, err); err != nil {
			return list, err
		}
		list.Webhooks = append(list.Webhooks, show(hook, to, p))
	}
	return list, nil
}

func show(hook rules.Webhook, to receiver, p progress) protocol.Webhook {
	shown := protocol.Webhook{
		ID: hook.ID, Format: hook.Format, Types: hook.Types, Created: hook.Added, Status: "active",
		FailingSince: p.FailingSince, Deliveries: append([]protocol.WebhookDelivery{}, p.Deliveries...),
	}
	if address, err := url.Parse(to.URL); err == nil {
		shown.Host = address.Hostname()
	}
	switch {
	case p.Off || to.URL == "":
		shown.Status = "off"
	case p.Failures > 0:
		shown.Status, shown.RetryAt = "failing", p.RetryAt
	}
	return shown
}
