package account

// Authenticate is what a gateway calls for each request that has a token or a key.
var Authenticate = (*Gate).authenticate
