"""Reading the source folders, which are never written."""
