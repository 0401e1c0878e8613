"""Reading, writing and reorganising pages."""
