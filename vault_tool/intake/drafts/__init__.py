"""Pages that wait for the owner: written, listed in the inbox, then accepted or turned down."""
