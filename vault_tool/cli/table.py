"""Every command, as `module:name` under `vault_tool.cli.commands`, grouped and ordered as help lists them."""

from vault_tool.model.messages import msg

GROUPS = {
    msg("Start here"): {
        "init": "init:init",
        "up": "up:up",
        "ask": "ask:ask",
        "inbox": "inbox:inbox",
        "serve": "serve:serve",
    },
    msg("Look things up"): {
        "search": "search:search",
        "brief": "brief:brief",
        "facts": "facts:facts",
        "read": "read:read",
        "list": "list_pages:list_pages",
        "changes": "changes:changes",
        "recall": "search:recall",
        "backlinks": "read:backlinks",
        "links": "read:links",
    },
    msg("Write and take back"): {
        "page": "page:page",
        "draft": "draft:draft",
        "save": "history:save",
        "log": "history:log",
        "undo": "history:undo",
    },
    msg("Bring material in and out"): {
        "source": "source:source",
        "ingest": "ingest:ingest",
        "distill": "distill:distill",
        "repo": "repo:repo",
        "import": "exchange:import_",
        "export": "exchange:export",
    },
    msg("Memories and your own words"): {
        "memories": "memory:memories",
        "use": "memory:use",
        "trace": "memory:trace",
        "review": "memory:review",
        "self": "self_layer:self_layer",
    },
    msg("Agents"): {
        "agent": "agent:agent",
        "skill": "agent:skill",
        "mcp": "mcp:mcp",
    },
    msg("Check and set up"): {
        "status": "status:status",
        "verify": "verify:verify",
        "allow": "inbox:allow",
        "golden": "golden:golden",
        "reindex": "verify:reindex",
        "config": "config:config",
        "space": "init:space",
        "completion": "init:completion",
    },
}
COMMANDS = {name: place for group in GROUPS.values() for name, place in group.items()}
