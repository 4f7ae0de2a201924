name: Tournaments
description: >-
  A tournament seats its entrants round by round, and ranks them. Reads take `min_version`, the version that a command was answered with.
operations:
  create-tournament:
    description: >-
      The body is the plan, which entrants see before they join. The caller becomes the owner, and should keep `recovery_code`.
      The same `Idempotency-Key` gives the same tournament again. `copy_of` fills in what the body leaves out, from a tournament that the caller runs.
    errors:
      bad_option: A field of the plan is out of range. The detail names it.
      bad_name: The name is blank or too long.
      not_found: There is no such season or qualifier, or no tournament to copy.
      not_host: The caller does not run the tournament to copy.
      forbidden: The season or a qualifier is someone else's.
      conflict: The plan needs a newer stored format, or the season is full.
  list-tournaments:
    description: The public tournaments or, with `mine=true` and a token, those that the caller runs, has entered or is invited to. Running and upcoming ones come first, by their start.
  get-tournament:
    description: Its plan, status, progress and announcements. With a token, `you` has the caller's role, standing, table and messages.
    errors: &noTournament
      not_found: There is no such tournament.
  get-championship:
    description: The tournament as a final, with each of its qualifiers and who holds that one's places, and those whom an organiser has invited.
    errors: *noTournament
  send-tournament-command:
    description: >-
      An entrant sends `join`, `check_in`, `withdraw`, `rest` or `call_organiser`. The other types are for organisers, and stand in the audit log.
      An `id` makes a retry safe. A field that belongs to another type is refused.
    errors:
      not_found: There is no such tournament.
      not_host: The command is an organiser's, or the owner's.
      not_seated: The caller is not an entrant.
      forbidden: Entry is by roster, or the caller was removed, rejected or disqualified.
      condition_unmet: A condition of entry is not met. `condition` names it.
      already_started: It takes no newcomers, or cannot start again.
      too_few_players: Fewer than three are ready. The detail says who is not.
      table_full: The tournament has all the entrants that it takes.
      bad_option: A field is out of range.
      conflict: The command does not fit the moment.
  claim-personal-link:
    description: The code is what follows `#` in a roster entrant's link. The first player to claim it becomes that entrant, even after the start.
    errors:
      forbidden: The code is wrong, or the link was issued again.
      conflict: Someone else has claimed it.
  export-calendar:
    description: One iCalendar event, with a guess at its end.
    errors:
      not_found: There is no such tournament.
      conflict: It has no start time.
  read-event-chat:
    description: The event's own chat, for its entrants and organisers. The topic `event-chat/ID` pushes the latest messages.
    errors:
      not_seated: The caller is neither an entrant nor an organiser.
      forbidden: The chat is turned off.
  post-event-chat:
    description: An entrant may post while they are not seated at a table. In a crowd, they wait `slow_seconds` between two messages.
    errors:
      not_seated: The caller is neither an entrant nor an organiser.
      forbidden: The chat is turned off, or the caller is muted.
      conflict: The caller is seated at a table, or the event ended over a day ago.
  report-in-event-chat:
    description: A second report of the same player replaces the first.
    errors:
      not_seated: The caller is neither an entrant nor an organiser.
      not_found: That player has said nothing there.
  get-standings:
    description: Ranks with their tie-breaks. `after` is a rank, and `q` finds a name, a team or `#number`. A page may be a second old.
    errors: *noTournament
  export-standings-csv:
    description: All of one version of the standings. A cell that a spreadsheet would run begins with `'`. Add `bom=true` for Excel.
    errors: *noTournament
  export-standings-ndjson:
    description: All of one version of the standings, with the fields of a page's rows.
    errors: *noTournament
  export-records:
    description: >-
      One line for each game that has ended, in the order of seating. Its `record` has the lines of that game's own record.
      The reply is streamed, and is broken off if a record cannot be read.
    errors: *noTournament
  list-tournament-tables:
    description: The tables of a `round`, those of an `entrant`, or with `open=true` those that hold up the round.
    errors: *noTournament
