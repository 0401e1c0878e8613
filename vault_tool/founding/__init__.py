"""Making a vault and registering its sources."""
