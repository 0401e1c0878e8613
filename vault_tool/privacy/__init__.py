"""What must never be written down. No I/O."""
