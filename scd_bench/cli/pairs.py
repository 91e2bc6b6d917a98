"""`train` and `wic`: the commands that work on word-in-context pairs."""

from pathlib import Path
from typing import Annotated

from typer import Option

from scd_bench.cli import output
from scd_bench.cli.output import several


def train(
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the trained encoder.")],
    recipe: Annotated[
        str, Option(metavar="R", help="A recipe, with parameters: lora:rank=8,layer=10.")
    ] = "lora",
    pairs: Annotated[
        list[str] | None, several("NAME|PATH", "A WiC set, pair file or WUG folder (the recipe's).")
    ] = None,
    model: Annotated[
        str | None, Option(metavar="NAME|DIR", help="The model to start from (the recipe's).")
    ] = None,
    minutes: Annotated[
        float | None, Option(metavar="N", help="The time budget (the recipe's).")
    ] = None,
    teacher: Annotated[str | None, Option(metavar="E", help="An encoder to distil.")] = None,
    seed: Annotated[int, Option(metavar="N", min=0, help="Seeds sampling and order.")] = 0,
    plugin: output.Plugins = None,
) -> None:
    """Fine-tune an encoder on pairs of usages. Repeat the command to resume it."""
    from scd_bench.progress import Progress
    from scd_bench.registry.registry import Registry
    from scd_bench.registry.specs import with_settings
    from scd_bench.training import job

    spec = with_settings(recipe, model=model, minutes=minutes)
    job.train(spec, pairs or [], teacher, out, seed, Registry(plugin or []), Progress())
    print(f"Use it with: scd-bench run --encoder {out}")
