"""Citations in prose: their footnotes, finding the cited lines again, and which statements are stale."""
