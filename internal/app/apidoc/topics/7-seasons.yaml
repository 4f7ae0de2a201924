name: Seasons
description: A season adds up each player's best tournaments, and follows later rulings. A tournament counts for the `season` in its plan.
operations:
  create-season:
    description: The caller becomes the owner, who alone may add events. The same `Idempotency-Key` gives the same season again.
    errors:
      bad_name: The name is blank or too long.
      bad_option: "`best` is out of range."
      conflict: Seasons need a newer stored format.
  list-seasons:
    description: The caller's latest 500 seasons, newest first.
  get-season:
    description: Its owner and its events. An event that is not public has its `id` only for the owner and those who played in it.
    errors: &noSeason
      not_found: There is no such season.
  edit-season:
    description: Changes the fields that the body holds.
    errors:
      not_found: There is no such season.
      forbidden: The caller is not its owner.
      bad_name: The name is blank or too long.
      bad_option: "`best` is out of range."
  get-season-standings:
    description: "`points` sums a player's `best` highest scores in tournaments that are over. `after` is a rank, and `q` finds a name."
    errors: *noSeason
  export-season-csv:
    description: All of the standings, as of one moment.
    errors: *noSeason
