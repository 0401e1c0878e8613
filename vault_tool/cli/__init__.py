"""The `wiki` command: parse, call, render."""
