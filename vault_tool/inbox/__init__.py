"""The one review queue."""
