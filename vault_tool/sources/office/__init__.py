"""Readers that turn Word, Excel, PowerPoint, PDF, HTML and CSV files into Markdown."""
