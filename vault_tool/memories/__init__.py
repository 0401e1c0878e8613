"""What a memory records about itself: its standing, its use, and how it bears on others."""
