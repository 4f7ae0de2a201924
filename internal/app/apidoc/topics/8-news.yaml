name: News
description: A tournament's events reach programs as a feed and through webhooks. Pushes reach players who have no page open.
operations:
  list-tournament-events:
    description: >-
      Every reader gets the same events under the same IDs, at any time. Only names and words change: they are read as the event is served, so
      that they can be erased. To follow the feed, ask again with `after` set to the last ID that you have.
    errors:
      not_found: There is no such tournament.
  add-webhook:
    description: >-
      Each later event is posted at least once and in order, signed as Standard Webhooks says. The format `standard` posts the event itself, and
      `discord` and `telegram` a line of text. A receiver that has failed for a day, or answers 410, is switched off.
    errors:
      not_host: The caller is not an organiser.
      bad_option: The address is not HTTPS, or is a private one.
      conflict: The tournament has 10 webhooks already.
  list-webhooks:
    description: Of each address it shows only the host.
    errors:
      not_host: The caller is not an organiser.
  test-webhook:
    description: Posts an event of the type `test`, once, and answers with how that went. It waits up to 10 s for the receiver.
    errors: &webhook
      not_host: The caller is not an organiser.
      not_found: There is no such webhook.
  remove-webhook:
    description: Ends its deliveries, and overwrites its address and secret.
    errors: *webhook
  get-push-key:
    description: The site makes its VAPID keys at its first start, and keeps them.
  subscribe-to-pushes:
    description: >-
      The body is a browser's `PushSubscription`. A player has up to 10, and one more takes the place of the oldest. A push is JSON with `type`
      (`check_in`, `round_soon`, `table_ready`, `qualified` or `your_move`), `url` and `deadline`, and for a tournament `name` and `round`.
    errors:
      bad_option: The endpoint is not HTTPS or is a private address, or a key is not valid.
  unsubscribe-from-pushes:
    description: Removes the subscription that has the `endpoint`. With no body, it removes all of the caller's.
