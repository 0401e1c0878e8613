"""Reads conversations from the files that agents and chat services save, one reader to a format."""
