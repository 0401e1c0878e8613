"""Search: parsing a query, picking candidates, ranking them and cutting snippets."""
