"""What every front end shows, so that none has to work it out for itself."""
