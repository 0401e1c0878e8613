"""Files known by their path alone: those that are never opened, and those that need no screening."""

import re

_FOLDERS = frozenset(
    (".ssh", ".gnupg", ".aws", ".azure", ".kube", ".password-store", "keychains", "wechat files",
     "xwechat_files", "tencent files", "tdata")
)  # fmt: skip
_NAMES = re.compile(
    r"""\.env(?:rc|[._-].*)? | .*\.env | \.dev\.vars
    | .*\.(?:pem|key|p8|p12|pfx|jks|keystore|ppk|kdbx?|keychain(?:-db)?|gpg|pgp|age|ovpn|1pif|1pux)
    | .*\.(?:tfvars|tfstate)(?:\.json|\.backup)?
    | id_(?:rsa|dsa|ecdsa|ed25519)(?:[_.-].*)?
    | [._]netrc | \.(?:npmrc|pypirc|pgpass|my\.cnf|htpasswd|git-credentials|dockercfg|vault-token|s3cfg)
    | \.?(?:credentials?|secrets?)(?:\.(?:json|ya?ml|toml|ini|xml|csv|txt|properties|conf))?
    | (?:client_secret|service[_-]account).*\.json | kubeconfig | wallet\.dat | logins\.json | key[34]\.db
    | (?:(?:en)?micromsg|(?:media)?msg\d*|msg3\.0|nt_msg|message_\d+|msgstore|chat|signal)\.db(?:-wal|-shm)?
    | .*\.crypt\d+ | chatstorage\.sqlite""",
    re.X | re.S,
)
_TEMPLATE = re.compile(
    r"(?:.*\.)?env(?:[._-].*)?[._-](?:example|sample|template|dist)|(?:example|sample)\.env"
)
# What Obsidian downloads. A plugin's settings, in `data.json`, are the owner's and may well hold a key.
_INSTALLED = re.compile(
    r"(?:^|/)\.obsidian[^/]*/(?:plugins|themes)/[^/]+/(?:.*\.(?:[cm]?js|css|map|wasm)|manifest\.json)$"
)


def is_installed_code(relative_path: str) -> bool:
    """Whether this is the published code of an Obsidian plugin or theme."""
    return _INSTALLED.search(relative_path) is not None


def never_open(relative_path: str) -> bool:
    """Whether this is a `.env` file, key store, SSH key, credentials file or encrypted chat database."""
    *folders, name = relative_path.replace("\\", "/").lower().split("/")
    if (
        name in _FOLDERS
        or not _FOLDERS.isdisjoint(folders)
        or [*folders[-1:], name] == [".docker", "config.json"]
    ):
        return True
    return _NAMES.fullmatch(name) is not None and not _TEMPLATE.fullmatch(name)
