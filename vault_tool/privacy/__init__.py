"""Finding and redacting secrets and private details. No I/O."""
