package webhooks

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"hellapagos/internal/pipeline/outbound"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
)

// discordNoPreviews is the flag SUPPRESS_EMBEDS.
const discordNoPreviews = 1 << 2

type object = map[string]any

// post makes one attempt. An error is our own fault, and not the receiver's.
func (s *Service) post(ctx context.Context, t *service.Tournament, hook rules.Webhook, to receiver, event protocol.FeedEvent) (none outbound.Outcome, _ error) {
	name, err := t.Name(ctx)
	if err != nil {
		return none, err
	}
	body, _ := json.Marshal(bodyOf(hook.Format, to.URL, name, event))
	request, unusable := http.NewRequestWithContext(ctx, http.MethodPost, to.URL, bytes.NewReader(body))
	signer, err := standardwebhooks.NewWebhook(to.Secret)
	if unusable != nil || err != nil {
		return none, errors.New("a webhook's stored address or secret is unusable") // The causes would quote them.
	}
	// A receiver may serve several tournaments, whose events' IDs are alike.
	id, now := t.ID+"_"+event.ID, time.Now()
	signature, err := signer.Sign(id, now, body)
	if err != nil {
		return none, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	outcome := s.client.Send("webhook", request)
	return outcome, ctx.Err()
}

func bodyOf(format protocol.WebhookFormat, address, tournament string, event protocol.FeedEvent) any {
	switch format {
	case protocol.WebhookDiscord:
		return object{"content": lineOf(tournament, event, discordText), "allowed_mentions": object{"parse": []string{}}, "flags": discordNoPreviews}
	case protocol.WebhookTelegram:
		// With no parse_mode, Telegram reads no markup.
		message := object{"text": lineOf(tournament, event, plainText), "link_preview_options": object{"is_disabled": true}}
		if _, chat := telegramChat(address); chat != "" {
			message["chat_id"] = chat
		}
		return message
	}
	return event
}

func telegramChat(address string) (isTelegram bool, chat string) {
	parsed, err := url.Parse(address)
	if err != nil {
		return false, ""
	}
	return parsed.Hostname() == "api.telegram.org", parsed.Query().Get("chat_id")
}

// checkChat refuses an address that Telegram would refuse at each delivery.
func checkChat(address string) error {
	if isTelegram, chat := telegramChat(address); isTelegram && chat == "" {
		return protocol.Because("telegram_needs_chat", "field", "url").Refuse(protocol.BadOption,
			"url names no chat: Telegram's is https://api.telegram.org/botTOKEN/sendMessage?chat_id=CHAT")
	}
	return nil
}
