"""Markdown in, Markdown out. No I/O."""
