name: Organising
description: These are for a tournament's owner and co-organisers, whose rulings are commands to the tournament.
operations:
  upload-roster:
    description: >-
      The body is the file itself, as CSV or `.xlsx`. Uploading again adds and updates entrants, and removes nobody. `dry_run=true` shows the result and stores nothing.
      Where the encoding, the header, the columns or a row could be read two ways, it is refused until the query says which.
    errors:
      not_host: The caller is not an organiser.
      bad_roster: The file cannot be read for certain. The detail names the row and the cause.
      table_full: The roster holds more than the tournament takes.
  preview-roster:
    description: Takes what an upload takes, and stores nothing. It shows the file's cells and the best guess even if an import would be refused, with the cause in `problem`.
    errors:
      not_host: The caller is not an organiser.
      bad_roster: The file is not a table, or is damaged.
  list-entrants:
    description: Each entrant with what only organisers see, such as their `ref`, their `answer`, their network's tag and their link's code.
    errors: &organisers
      not_found: There is no such tournament.
      not_host: The caller is not an organiser.
  export-personal-links:
    description: A link for each roster entrant, to be sent to them alone. `base` sets the links' origin.
    errors: *organisers
  list-flags:
    description: >-
      A `network` flag lists entrants who joined from one network, and a `ballots` flag those whose ballots favour each other.
      A flag punishes nobody: it is for a person to review.
    errors: *organisers
  list-tournament-reports:
    description: What players have reported at this tournament's tables, newest first.
    errors: *organisers
  review-table:
    description: Everything about one finished game, for settling a dispute. It shows the ballots even if the record is sealed.
    errors:
      not_found: There is no such table.
      not_host: The caller is not an organiser.
      not_over: The game has not ended.
  get-audit-log:
    description: Each organiser's command, with who sent it and their reason, newest first.
    errors: *organisers
  get-recovery-code:
    description: The code that makes its holder the owner. The command `reset_recovery` replaces it.
    errors:
      not_host: The caller is not the owner.
  recover-tournament:
    description: For an owner who has lost their token. The old owner loses every right, and the code changes.
    errors:
      forbidden: The code is wrong.
