"""Set a vault up: python init_wiki.py --owner NAME --vault PATH [--lang en|zh] [--source DIR]..."""

import importlib.util
import shutil
import subprocess
import sys


def main() -> int:
    if importlib.util.find_spec("vault_tool"):
        wiki = [sys.executable, "-m", "vault_tool"]
    elif command := shutil.which("wiki"):
        wiki = [command]
    else:
        print("wiki is not installed. In its source folder, run: pipx install .", file=sys.stderr)
        return 1
    return subprocess.call([*wiki, "init", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
