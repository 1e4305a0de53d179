"""What goes out: HTML, CSV, JSON, Markdown and TOML."""
