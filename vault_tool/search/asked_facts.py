"""Finding the facts that a question asks for by their attribute, as "which port" does for `port:: 9090`."""

import re

from vault_tool.index.regions import searchable
from vault_tool.index.tokens import phrase_of, tokens_of
from vault_tool.model.attributes import built_in_name
from vault_tool.passages.roles import Role
from vault_tool.search.intent import Intent
from vault_tool.search.passage_ranking import Ranked, Sought
from vault_tool.search.retrieval import Retrieved

HELD = 0.7  # How nearly a fact must hold a word of the question.
_NAMED = 0.8  # And how nearly its attribute must be one.
_COMMANDS = ("run", "test", "build", "deploy")  # Attributes whose values are commands.
# "What port does it listen on" and 监听哪个端口. The verb only ties the project to the attribute.
_FRAME = r"^\W*(?:what|which) +\w+ +(?:does|do|is|are)\b.*?(\w+)(?: +(?:on|in|with|to|at|under))?\W*$"
_CHINESE_FRAME = r"(\w\w)[的在是了]{0,2} ?(?:哪一?[个种些]?|什么|啥|几号)\w{2,4}\W*$"


def asked_facts(found: Retrieved) -> list[Ranked]:
    """The facts whose attribute the question names, and that hold the rest of it. Best first."""
    telling = {at: sought for at, sought in enumerate(found.sought) if sought.concept.is_telling}
    verb = _linking_verb(found.question.text)
    how_to = Intent.HOW_TO in found.question.intents
    named, implied = [], []
    for ranked in found.ranked:
        if ranked.passage.role is not Role.FACT or ranked.passage.root:
            continue
        label = ranked.passage.text.partition("::")[0]
        attribute, tokens = built_in_name(label), tokens_of(searchable(f"{label}::"))
        naming = {at for at, s in telling.items() if s.worth_in(tokens) >= _NAMED * s.worth}
        rest = {at for at, s in telling.items() if ranked.held[at] < HELD}
        rest -= {at for at in rest if telling[at].concept.text == verb and not telling[at].concept.is_name}
        # A command is there to be run, whether or not its line says so.
        running = {at for at, s in telling.items() if how_to and attribute in _COMMANDS and _means_run(s)}
        if all(at in running or (running and _is_adverb(telling[at])) for at in rest):
            if naming:
                named.append(ranked)
            elif running and attribute == "run":
                implied.append(ranked)
    # The project's own value comes before a component's.
    return sorted(named or implied, key=lambda ranked: bool(ranked.passage.component))


def _linking_verb(question: str) -> str:
    frame = re.search(_FRAME if question.isascii() else _CHINESE_FRAME, question, re.IGNORECASE)
    return frame[1] if frame else ""


def _is_adverb(sought: Sought) -> bool:
    """Whether a word only says in what way, and the files speak of that way."""
    return sought.concept.text.endswith("ly") and bool(sought.needles)


def _means_run(sought: Sought) -> bool:
    return phrase_of("run") in sought.concept.forms
