"""What a phone can see and do. Each module lists its `PAGES`, which only show, and its `JOBS`, which record."""
