"""What coding agents need to drive a vault: skills, instructions, the MCP entry and permission rules."""
