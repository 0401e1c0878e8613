"""The `wiki` command: parse, call, render."""

import gc

# A command makes many small objects and few cycles. This comes first, since its imports do too.
gc.set_threshold(200_000)
