"""Reading work documents: minutes, plans, notes about people and organisations, and registers."""
