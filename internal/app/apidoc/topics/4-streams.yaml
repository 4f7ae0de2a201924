name: Streams
description: >-
  A stream begins with the present state, may skip versions, and never goes back.
  A browser's socket offers the subprotocols `hellapagos.v1` and `bearer.TOKEN` in place of the header.
  A socket that closes with code 1012 should connect again, and send again what was not acknowledged.
operations:
  open-topics-socket:
    description: >-
      One connection for up to 32 topics: `table/ID`, `me`, `tournament/ID`, `bulletin/ID` (the tournament, only when its headline changes),
      `event-chat/ID` and `standings/ID` (their first page). `channel/ID` has the events of a tournament's `/stream`, and `feed/ID/SECRET`, with or
      without `/ROUND/TABLE`, those of its `/feed`. `changes/players`, `changes/results`, `changes/events` and, for moderators,
      `changes/moderation` say when to read again. An event comes as `{"type", "topic", "data"}`, and the shapes below are those of `data`.
    errors: &otherSite
      forbidden: The page that asks is on a site that the operator has not allowed.
    messages:
      - name: subscribe
        from: client
        description: Starts a topic, or starts it afresh.
        example: { type: subscribe, topic: table/7kq2m9xw4c }
      - name: unsubscribe
        from: client
        description: Ends a topic.
        example: { type: unsubscribe, topic: table/7kq2m9xw4c }
      - name: hidden
        from: client
        description: From now on this socket counts as no open page, so it keeps no push from its player. Its topics go on.
        example: { type: hidden }
      - name: command
        from: client
        description: A command for a table that is followed. It is answered by `ack` or `error`.
        example: { type: command, topic: table/7kq2m9xw4c, command: { id: a4, type: choose, step: 1, actions: [build] } }
      - &ack
        name: ack
        from: server
        description: The command with this `id` is stored.
        example: { type: ack, id: a4, version: 6 }
      - &error
        name: error
        from: server
        description: The command with this `id` is refused, with the code that a POST would get.
        example: { type: error, id: a4, code: stale_step, detail: that phase is over }
      - &view { name: view, from: server, schema: View, description: The table as the caller may see it. }
      - &earlierChat { name: earlier_chat, from: server, schema: ChatPage, description: What was said at the table before the topic began. }
      - &chat { name: chat, from: server, schema: Message, description: A new line of the table's chat. }
      - &chatChanged { name: chat_changed, from: server, description: Earlier lines were erased or renamed. Read the chat again. }
      - &player { name: player, from: server, description: "Of `me`: the caller's `id` and `name`." }
      - &table { name: table, from: server, schema: TablesCall, description: A table waits for the caller. }
      - &tournament { name: tournament, from: server, schema: Tournament, description: "The tournament, with the caller's part in `you`." }
      - &standings { name: standings, from: server, schema: StandingsPage, description: The first page of the standings. }
      - { name: tournament, from: server, schema: CastChannel, description: "Of `channel` and `feed`: the round, the table that is followed, and the top of the standings." }
      - { name: moves, from: server, schema: CastMoves, description: "Of `feed`: the secret moves of one phase." }
      - { name: talk, from: server, schema: CastTalk, description: "Of `feed`: the table's latest lines." }
      - &eventChat { name: event-chat, from: server, schema: EventChat, description: The latest 30 messages of an event's chat. }
      - &changed { name: changed, from: server, description: "Of `changes`: something of that kind may have changed, anywhere on the site. At most one a second." }
      - &refused { name: refused, from: server, schema: Problem, description: "The topic has ended or could not begin, and why." }
      - &spreadPing
        name: ping
        from: server
        description: Sent at once and every 15 s. After a cut, wait a random part of `spread_ms` before connecting again.
        example: { type: ping, spread_ms: 500 }
  stream-topics:
    description: For where WebSockets are blocked. Each event is called `frame`, and holds one frame of `/v1/socket`. Commands go by POST.
    messages:
      - *view
      - *earlierChat
      - *chat
      - *chatChanged
      - *player
      - *table
      - *tournament
      - *standings
      - *eventChat
      - *changed
      - *refused
      - *spreadPing
      - &reconnect { name: reconnect, from: server, description: The server is stopping. Connect again. }
  open-socket:
    description: 'One table. A view comes as `{"type": "view", "view": …}`, and a line of chat as `{"type": "chat", "message": …}`.'
    errors: *otherSite
    messages:
      - name: a command
        from: client
        schema: Command
        description: The body that `POST /v1/games/{id}/commands` takes.
        example: { id: a4, type: choose, step: 1, actions: [build] }
      - *ack
      - *error
      - *view
      - *chat
      - &ping { name: ping, from: server, description: "Sent every 15 s, so that silence means a cut." }
  stream-views:
    description: One table, as server-sent events. A view's version is its event's `id`.
    errors:
      not_found: There is no such table.
    messages: [*view, *chat, *ping, *reconnect]
  stream-my-tables:
    description: Tells a player of each quick-match, tournament or rematch table as they get it, so that a program needs no polling.
    messages: [*table, *ping, *reconnect]
