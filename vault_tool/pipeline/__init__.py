"""The steps of `wiki up`."""
