"""The disposable SQLite cache of the vault's files, names and links."""
