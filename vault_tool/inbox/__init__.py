"""The review queue: its stored items, its Markdown file, and how an item is shown."""
