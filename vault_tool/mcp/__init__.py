"""`wiki mcp`: the vault as tools for an agent, over stdio."""
