"""The one write path, its guards and its checks. Start at `write.py`."""
