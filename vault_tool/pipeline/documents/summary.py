"""Says what each document was taken for, and why some gave no facts."""

from collections import defaultdict

from vault_tool.documents.subjects import Kind
from vault_tool.model.i18n import Phrase
from vault_tool.model.messages import from_stored, msg
from vault_tool.model.report import DocumentGroup
from vault_tool.pipeline.run import Run
from vault_tool.sources.formats import named_format

MOST_FILES = 20  # Named in each group.
_MEANINGS = {
    Kind.MINUTES: Phrase("minutes", "会议纪要"),
    Kind.PROJECT: Phrase("about a project", "关于项目"),
    Kind.PERSON: Phrase("about a person", "关于人物"),
    Kind.ORGANIZATION: Phrase("about an organisation", "关于组织"),
    Kind.DECISION: Phrase("decision records", "决策记录"),
    Kind.REGISTER: Phrase("tables of projects, people or organisations", "项目、人员或组织的表格"),
    Kind.PROSE: Phrase("running prose, left to an agent", "普通正文，留给智能体阅读"),
    Kind.DIARY: Phrase("diaries, which give no facts", "日记，不提取事实"),
    Kind.TEMPLATE: Phrase("templates, which give no facts", "模板，不提取事实"),
    Kind.CLIPPING: Phrase("clipped from elsewhere, left to an agent", "摘自别处，留给智能体阅读"),
    Kind.LARGE_TABLE: Phrase("tables with too many rows for a page each", "行数太多的表格，不逐行建页"),
    Kind.UNREADABLE: Phrase("not read: see the warnings", "未读取：见警告"),
    Kind.OTHER_FORMAT: Phrase("not read: no reader for the format", "未读取：不支持该格式"),
}


def document_groups(run: Run, lang: str = "en") -> tuple[DocumentGroup, ...]:
    """The documents by kind, with the first few files of each."""
    files = defaultdict(list, {str(Kind.OTHER_FORMAT): list(run.sources.survey.other_files)})
    for entry in run.sources.documents.entries.values():
        if entry.kind != Kind.PROSE or named_format(entry.id.rpartition("/")[2]) != "readme":
            files[entry.kind].append(entry.id)
    return tuple(
        DocumentGroup(
            str(kind),
            phrase.message() if lang == "en" else phrase.say(lang),
            len(files[kind]),
            tuple(files[kind][:MOST_FILES]),
        )
        for kind, phrase in _MEANINGS.items()
        if files[kind]
    )


def unreadable_warnings(run: Run) -> list[str]:
    """One warning for each cause, naming the files."""
    by_cause = defaultdict(list)
    for entry in run.sources.documents.entries.values():
        if entry.cause:
            by_cause[entry.cause.rstrip(".")].append(entry.id)
    return [
        msg("{path} cannot be read: {error}.", path=", ".join(files), error=from_stored(cause))
        for cause, files in by_cause.items()
    ]
