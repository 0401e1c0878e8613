from vault_tool.cli.main import run

run()
