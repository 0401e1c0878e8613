"""A memory's header fields, score, relations and review."""
