"""The self layer: the owner's own words, written only with the owner's live approval."""
