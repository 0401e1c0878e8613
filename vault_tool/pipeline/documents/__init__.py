"""The parts of `wiki up` that only work documents need. Their facts take the same steps as all others."""
