"""Use cases on single pages: finding, reading, changing and reorganising them."""
