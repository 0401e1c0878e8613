"""`wiki up`: scan, classify, promote, reindex, verify, report, roll back. Start at `up.py`."""
