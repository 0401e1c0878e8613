"""The disposable cache, and the answers that come from it."""
