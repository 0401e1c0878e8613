"""Setting a vault up: its files, its source folders and its settings."""
