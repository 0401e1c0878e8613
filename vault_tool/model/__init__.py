"""The words of the domain, as frozen dataclasses, enums and pure functions."""
