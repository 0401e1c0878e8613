"""What a plugin imports to add an extractor, a check or a transcript reader. See docs/extending.md."""

from vault_tool.intake.transcripts.base import Conversation, TranscriptReader, conversation
from vault_tool.sources.document import Document
from vault_tool.sources.registry import extractor
from vault_tool.writing.page_checks import Page, check

__all__ = ["Conversation", "Document", "Page", "TranscriptReader", "check", "conversation", "extractor"]
