"""Committing under the owner's git hooks, which may want another form of message."""

from vault_tool.model.messages import msg
from vault_tool.storage.git import GitFailed
from vault_tool.storage.repository import Repository, Staged

_LONGEST_SUBJECT = 72


def commit_as_hooks_allow(
    repository: Repository, staged: Staged, message: str, base: str | None
) -> str | None:
    """Commit as `Repository.commit` does. If a hook reads messages and refuses, try a conventional one."""
    try:
        return repository.commit(staged, message, base)
    except GitFailed as error:
        if not repository.has_hook("commit-msg"):
            raise _naming_hooks(repository, error) from None
    try:
        return repository.commit(staged, _conventional(message), base)
    except GitFailed as error:
        raise _naming_hooks(repository, error) from None


def _conventional(message: str) -> str:
    """The message with its subject in the form of conventionalcommits.org."""
    subject, _, rest = message.partition("\n")
    subject = f"docs: {subject[:1].lower()}{subject[1:]}"[:_LONGEST_SUBJECT].rstrip(". ")
    return f"{subject}\n{rest}"


def _naming_hooks(repository: Repository, error: GitFailed) -> GitFailed:
    if hooks := [name for name in ("pre-commit", "commit-msg") if repository.has_hook(name)]:
        error.hint = error.hint or (
            msg(
                "This repository has git hooks ({hooks}). If they refuse wiki's commits, set `commit "
                "= false` under `[git]` in config.toml, and commit with git yourself.",
                hooks=", ".join(hooks),
            )
        )
    return error
