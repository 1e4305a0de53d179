"""Who may record what. An organiser may record anything. What a player may not do alone becomes a request."""
