"""People's own files, read as they really come. Nothing here knows the state of a campaign."""
