"""The club's server, for phones. It is started by `warledger serve`, and is no part of the public API."""
