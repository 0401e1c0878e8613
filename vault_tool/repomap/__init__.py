"""Maps of code repositories: an overview, directories, the tech stack and symbol tables."""
