"""The terminal: the command line and the Textual app. Not a public API; programs import `warledger`."""
