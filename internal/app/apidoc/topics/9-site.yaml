name: The site
description: Any player may report. Moderators are players whom the operator has named.
operations:
  get-site:
    description: What the About page says of the site's owner, and the version that it runs.
  get-time:
    description: The server's time. Compare it with your own clock before you count down to a view's `deadline`.
  report-player:
    description: Someone seated at a table reports a person who sits or spoke there, in up to 500 characters. A second report replaces the first.
    errors:
      not_seated: The caller has no seat at that table.
  report-player-page:
    description: Reports a player away from any table, as for their name, in up to 500 characters.
    errors:
      not_found: There is no such player.
  report-tournament:
    description: Reports a tournament, as for its name or its announcements, in up to 500 characters.
    errors:
      not_found: There is no such tournament.
  list-reports:
    description: Newest first, each with the last 20 lines that the reported player said at that table.
    errors: &moderators
      forbidden: The caller is not a moderator.
  moderate:
    description: >-
      Each `type` has its undoing. A ban lasts for `seconds`, or for good. The reply waits until the action has reached all that it should.
    errors:
      forbidden: The caller is not a moderator, or tried to ban one.
      not_found: There is no such player, tournament or season.
      conflict: The `ban` that an `unban` names has ended or been replaced.
  get-moderation-subject:
    description: Give one of `player`, `tournament` and `season`. A field that is false is left out.
    errors: *moderators
  get-moderation-log:
    description: Each action of a moderator or of the operator, newest first.
    errors: *moderators
