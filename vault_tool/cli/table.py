"""Every command, as `module:name` under `vault_tool.cli`, in the order that help lists them."""

COMMANDS = {
    "init": "founding:init",
    "source": "sources:source",
    "up": "up:up",
    "status": "status:status",
    "inbox": "inbox:inbox",
    "allow": "inbox:allow",
    "facts": "facts:facts",
    "search": "searching:search",
    "recall": "searching:recall",
    "read": "reading:read",
    "list": "listing:list_pages",
    "backlinks": "reading:backlinks",
    "links": "reading:links",
    "repo": "repo:repo",
    "verify": "checks:verify",
    "reindex": "checks:reindex",
    "golden": "golden:golden",
    "config": "config:config",
    "completion": "founding:completion",
}
