"""The domain's types and rules, as frozen dataclasses, enums and pure functions."""
