"""Bringing knowledge in: raw material, drafts and conversations."""
