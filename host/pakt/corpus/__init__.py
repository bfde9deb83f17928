"""Users' files, read as texts."""
