name: Accounts
description: >-
  A guest keeps their player by adding a way to sign in, which leads back to the same ID, games and rating.
  Passkeys and providers take two requests: the first gives a `ceremony`, which works once, within 10 minutes.
operations:
  rename-me:
    description: The new name shows everywhere, in past games too.
    errors:
      bad_name: The name is blank, is over 100 characters, or holds characters that can't be seen.
      conflict: The installation needs a newer stored format.
  list-my-games:
    description: Every table of the caller's, private and bot games too. Live ones come first, then finished ones, each newest first.
  get-my-budget:
    description: Each player and each network may cause a share of the server's free storage to be filled. Over it, the caller's new tables are refused, and the tables of bots in their tournaments wait.
  export-me:
    description: The caller's account, rating and games, with their own chat at each. A game's moves are in its record.
  create-key:
    description: >-
      The `token` is shown this once, and is sent like a player's own. Every key reads what the player may see. The scope `play` makes moves and enters
      tournaments, and `organise` runs them. A key lasts until it is revoked, or the player signs their other devices out.
    errors:
      bad_name: The name is blank, is over 100 characters, or holds characters that can't be seen.
      bad_option: There is no scope, or an unknown one.
      conflict: The caller has 20 keys.
  list-keys:
    description: The caller's keys, oldest first, without their tokens.
  revoke-key:
    description: The key stops working at once, and its streams end. A restored backup does not bring it back.
    errors:
      not_found: The caller has no such key.
  list-sign-ins:
    description: The caller's passkeys, provider's accounts and recovery code, oldest first, without their secrets.
  remove-sign-in:
    description: That way no longer signs in. Devices that it has signed in stay so, until the caller signs the others out.
    errors:
      not_found: The caller has no such way to sign in.
  get-sign-in-offer:
    description: Passkeys and recovery codes are always offered. `provider` is there if the operator has set one up.
  make-recovery-code:
    description: The code is shown this once, is stored as a hash, and replaces the last one.
    errors:
      conflict: The installation needs a newer stored format.
  sign-in-by-recovery-code:
    description: The code works until it is replaced. Letter case, spaces and dashes don't matter. One address may try 30, and then 12 a minute.
    errors:
      forbidden: The code is wrong.
      banned: The player is banned.
  begin-adding-passkey:
    description: Gives the options for the browser's `navigator.credentials.create`. The site must have HTTPS and a domain name, or be `localhost`.
    errors: &noDomain
      conflict: The site has no domain name.
  add-passkey:
    description: Stores the public key that the browser made.
    errors:
      forbidden: The ceremony is used or expired, or the credential does not answer it.
      conflict: The passkey is another player's, or the caller has 50 ways to sign in.
  begin-sign-in-by-passkey:
    description: Gives the options for the browser's `navigator.credentials.get`.
    errors: *noDomain
  sign-in-by-passkey:
    description: Checks the browser's signature, and gives the passkey's player and a token.
    errors:
      forbidden: The ceremony is used or expired, the signature is wrong, or no player has this passkey.
      banned: The player is banned.
  begin-adding-provider:
    description: Gives the provider's page, which leads back to `/sign-in/return` with `code` and `state`. The flow uses PKCE and a nonce.
    errors: &noProvider
      not_found: The site has no provider.
  add-provider:
    description: Links the provider's account to the caller. Only a hash of its subject is stored.
    errors:
      forbidden: The ceremony is used or expired, or the provider's answer is refused.
      conflict: That account signs another player in.
  begin-sign-in-by-provider:
    description: Gives the provider's page, as for adding it.
    errors: *noProvider
  sign-in-by-provider:
    description: Checks the provider's answer, and gives the linked player and a token.
    errors:
      forbidden: The ceremony is used or expired, the provider's answer is refused, or no player is linked.
      banned: The player is banned.
  set-cookie:
    description: Safari clears a site's storage, and keeps a cookie that a server has set. The cookie stands in for a token nowhere.
    errors: &ownPages
      forbidden: The request comes from a page of another origin.
  read-cookie:
    description: The only route that the cookie reaches. It gives the browser its tokens back.
    errors: *ownPages
