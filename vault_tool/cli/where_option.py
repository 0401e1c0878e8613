"""The `--where` option, which several commands share."""

import click

where_option = click.option(
    "--where",
    multiple=True,
    metavar="TEST",
    help="Only what passes KEY=VALUE, KEY~TEXT, KEY<VALUE, KEY>VALUE, KEY or !KEY. Repeatable.",
)
