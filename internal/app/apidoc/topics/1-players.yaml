name: Players
description: A player begins as a guest with a name and a token. The token does not expire.
operations:
  sign-up:
    description: >-
      Makes a new player. Keep the token, as nothing else leads back to a guest.
      A program that plays sends `"bot": true`, and is then marked wherever it is named, and is unrated.
    errors:
      bad_name: The name is blank, is over 100 characters, or holds characters that can't be seen.
  get-me:
    description: The caller's ID and name. It is the cheapest way to find out whether a token still works.
    errors:
      banned: The caller is banned. The detail has the reason.
  erase-me:
    description: >-
      Erases the caller's names, chat, answers and ways of signing in, for good. Their moves stay in the games' records, with no name.
      A banned player may do this too.
  renew-token:
    description: Gives a token for the same player, signed with the server's newest key. Call it now and then, so that the operator can retire old keys.
  sign-out-others:
    description: >-
      Ends every earlier token and transfer code of the caller, and gives a new token.
      Send an `Idempotency-Key`: if the reply is lost, the old token and the same key get a working reply again for 10 minutes.
  offer-transfer:
    description: Gives a code for one more device, which claims it within 10 minutes. Whoever has the code becomes this player.
  claim-transfer:
    description: Uses up a transfer's code, and gives the player's ID, name and token. Letter case, spaces and dashes in the code don't matter.
    errors:
      not_found: The code is wrong, used or expired.
  get-player:
    description: A player's public page, with their rating and last 10 rated games. `rank` is 0 before the first rated game.
    errors:
      not_found: There is no such player.
  get-player-stats:
    description: Counts every game that the player moved in and that ran to its end, rated or not. `with_bots` and `with_people` add up to `games` and `wins`.
    errors:
      not_found: There is no such player.
  get-leaderboard:
    description: The players who have had a rated game, by rating. `after` is a rank.
