"""The command line. Each command imports what it needs only when it runs."""

import atexit
import gc
import io
import sys

import typer

from scd_bench.cli import analysis, corpora, data, listing, pairs, plugin, results, running
from scd_bench.errors import InputError, ScdBenchError
from scd_bench.version import VERSION

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(running.run)
app.command()(results.leaderboard)
app.command("list")(listing.list_components)
app.command()(results.score)
app.command()(results.compare)
app.command()(pairs.train)
app.command()(pairs.wic)
app.command()(analysis.analyze)
app.command()(corpora.discover)
app.command()(corpora.explain)
app.command()(corpora.robustness)
app.add_typer(data.data, name="data")
app.add_typer(data.cache, name="cache")
app.add_typer(plugin.plugin, name="plugin")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"scd-bench {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    """A benchmark harness for lexical semantic change detection."""


def main(arguments: list[str] | None = None) -> None:
    # Libraries make millions of lasting objects; searching them for cycles takes a second.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever the locale, as files are read
    try:
        app(arguments, prog_name="scd-bench")
    except (ScdBenchError, OSError) as error:
        from scd_bench.progress import Progress

        Progress().say(f"Error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
