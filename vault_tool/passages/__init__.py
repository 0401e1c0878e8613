"""The sources cut into passages, and kept in the cache for questions."""
