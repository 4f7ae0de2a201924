name: Tables
description: >-
  A table is one game, from its lobby to its end. A player reads a view, picks a move from `you.legal`, and sends it as a command.
operations:
  create-game:
    description: >-
      Opens a lobby, with the caller seated as its host. Every field is optional.
      The same `Idempotency-Key` gives the same table again, whatever the body.
    errors:
      bad_option: A setting is out of range. The detail names it.
      conflict: The preset or a bot's strength needs a newer stored format.
  list-games:
    description: The public tables that are not over, newest first. `lobbies=true` keeps those that can still be joined.
  get-presets:
    description: What `preset`, and a bot's strength, may be on this server.
  get-view:
    description: >-
      The table as the caller may see it, with every command that has been acknowledged. What is private is under `you`, which a spectator lacks.
      `min_version` waits up to 3 s for that version, and then gives what there is.
    errors: &noTable
      not_found: There is no such table.
      parked: The table's log cannot be read, and an operator must look at it.
  send-command:
    description: >-
      Joins, leaves, starts, moves or speaks, by `type`. The reply comes once the command is stored.
      An accepted command has one effect however often its `id` is sent. A move carries the view's `step`, so it cannot land in a later phase.
    errors:
      not_found: There is no such table.
      not_seated: The caller has no seat here.
      not_host: Only the host may send this.
      stale_step: The phase that the move was for has closed.
      illegal_move: The move is not among those of `you.legal`.
      table_full: Every seat is taken.
      too_few_players: A game needs three.
      already_started: The command belongs in a lobby.
      name_taken: Someone at the table has a name that looks the same.
      bad_option: A setting is out of range.
      conflict: The command does not fit the table's state. The detail says why.
      parked: The table's log cannot be read.
  get-history:
    description: Every round so far, oldest first, with what happened and with the secret moves that the caller may know.
    errors: *noTable
  read-chat:
    description: >-
      Those seated may read a table's chat, and so may spectators at public and tournament tables.
      A stream carries only new lines, so read this after each connection, and merge by `id`.
    errors:
      not_found: There is no such table.
      not_seated: The table is private.
  rematch:
    description: The first player to ask hosts a new lobby with the same settings and bots, and the others who ask join it.
    errors:
      not_over: The game has not ended.
      not_seated: The caller did not play in it.
  get-code:
    description: A code of six characters, to be read aloud. It works for 7 days from when it was last asked for.
    errors: *noTable
  look-up-code:
    description: Gives the table's ID. Letter case, spaces and dashes don't matter, and Persian digits are read too.
    errors:
      not_found: No table has this code.
  get-qr:
    description: Draws `text` as a QR code, in SVG.
    errors:
      malformed: The text is missing or too long.
  offer-seat:
    description: For a player who has lost their token. The code gives that seat, with its secrets, to whoever claims it, and the table is told.
    errors:
      not_host: Only the host may ask, unless the host is away.
      conflict: That seat's player is not away.
  claim-seat:
    description: Moves the seat to the caller, and gives the table's ID. Only a claim that succeeds uses the code up.
    errors:
      not_found: The code is wrong, used or expired.
      name_taken: Someone at the table has a name like the caller's.
      conflict: The seat's player has come back.
  seek-quick-match:
    description: >-
      Queues the caller for a table of six, which starts when it is full, or with bots after 12 s.
      The reply has `game` once they are seated. A caller who is silent for 10 s is dropped from the queue.
      To have a part in the deal, send back a reply's `commitment` with your `entropy`.
  leave-quick-match:
    description: Takes the caller out of the queue, and forgets the table that they were last given.
  list-my-tables:
    description: The tables at which the service has seated the caller, or to which a rematch invites them.
