name: Watching
description: Anyone may watch. Secret moves show only once a game is over, or on a caster's feed after its delay.
operations:
  get-replay:
    description: One moment for each phase, as it closed. `seat` is `all`, `none` or a seat's number, and shows what that viewer knew.
    errors: &finished
      not_found: There is no such game.
      not_over: The game has not ended.
  get-replay-chat:
    description: >-
      For those who sat at the table, and for anyone if it was public or its tournament has `chat_on_air`. Others get no messages.
      Muted, hidden and erased players' lines are left out, so a page may be short and still have a `next`.
    errors: *finished
  get-review:
    description: >-
      Each chance comes from games played on from what the seat knew then, with hard bots in every seat. A sealed table's ballots are
      left out. The first request for a seat takes a second or two, and counts for a limit of 30 at once and then one a minute.
    errors: *finished
  get-record:
    description: One JSON object a line, each chained to the last by its hash. It reveals the seed, so anyone can check the deal and the result. A cache may keep it for a minute.
    errors: *finished
  stream-game-feed:
    description: Sends a finished game in the form of a caster's feed, so that an overlay can be tried on it.
    errors: *finished
    messages:
      - &moves { name: moves, from: server, schema: CastMoves, description: The choices or ballots that counted in one phase. It comes before the view that shows their outcome. }
      - &view { name: view, from: server, schema: View, description: A spectator's view of the table that is followed. }
  get-public-table:
    description: >-
      It ignores any token, any site may read it, and a cache may keep it for a second. Send its `ETag` as `If-None-Match` to get 304 while it is the same.
    errors:
      not_found: There is no such table.
  get-channel:
    description: >-
      What the tournament's `/stream` shows now. It ignores any token, any site may read it, and a cache may keep it for a second.
      Send its `ETag` as `If-None-Match` to get 304 while it is the same.
    errors:
      not_found: There is no such tournament.
  stream-tournament:
    description: Follows the table of the best-ranked entrant who is playing, or the one that is pinned. It is live, and shows no secrets.
    errors:
      not_found: There is no such tournament.
    messages:
      - *view
      - &tournament { name: tournament, from: server, schema: CastChannel, description: "The round, the table that is followed, and the top of the standings." }
      - &ping { name: ping, from: server, description: Sent every 15 s. }
      - &reconnect { name: reconnect, from: server, description: The server is stopping. Connect again. }
  stream-tournament-feed:
    description: >-
      The tournament as it was one `caster_delay` ago, with each phase's secret moves. `round` and `table` keep it on one table.
      After a cut it begins again with all of the present game's `moves`.
    errors:
      forbidden: The link is missing, wrong or revoked.
    messages:
      - *moves
      - *view
      - *tournament
      - { name: talk, from: server, schema: CastTalk, description: "With `chat_on_air`: the table's latest lines. Each event replaces the last." }
      - { name: revoked, from: server, description: "The link has been revoked, and the stream ends." }
      - *ping
      - *reconnect
  get-caster-desk:
    description: The round's tables, 50 to a page. With a caster's link they are those of one delay ago.
    errors:
      not_found: There is no such tournament.
      forbidden: The link is wrong or revoked.
  pin-table:
    description: An organiser, or a caster with a link, chooses the table that is shown. The live channel and the delayed one each have a pin.
    errors:
      not_host: The caller is no organiser, and sent no link.
      forbidden: The link is wrong or revoked.
      conflict: That table is not in the round that is being shown.
  unpin-table:
    description: Takes the pin out.
    errors:
      not_host: The caller is no organiser, and sent no link.
      forbidden: The link is wrong or revoked.
  create-caster-link:
    description: The secret is shown this once, and travels in the header `Caster-Link`. A tournament has up to 100 links at a time.
    errors:
      not_host: The caller is not an organiser.
      conflict: The plan has no `caster_delay`.
  revoke-caster-link:
    description: Feeds that are open with the link end within a second.
    errors:
      not_host: The caller is not an organiser.
