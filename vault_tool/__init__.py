"""Keep a Markdown knowledge vault that agents cannot corrupt."""
