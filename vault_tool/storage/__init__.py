"""Where things are on disk: layout, settings, ledger, git and the lock."""
