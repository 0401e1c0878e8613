"""`make test-agents` sets AGENT_PROGRAMS to the folder of the real programs. Without it nothing runs."""

import os

import pytest
from real_agents.programs import Claude, Codex, Gemini
from real_agents.scripted_model import ScriptedModel
from support import git

collect_ignore_glob = [] if os.environ.get("AGENT_PROGRAMS") else ["test_*.py"]


@pytest.fixture
def project(orders):
    """The folder of a project that the vault knows."""
    git(orders.code / "orders", "init", "-q")
    return orders.code / "orders"


@pytest.fixture(params=[Claude, Codex, Gemini], ids=lambda program: program.name)
def agent(request, machine):
    model = ScriptedModel()
    yield request.param(model, machine)
    model.shutdown()
    model.server_close()
