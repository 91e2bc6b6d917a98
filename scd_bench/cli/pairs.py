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
    seed: output.Seed = 0,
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


def wic(
    dataset: Annotated[
        list[str] | None, several("NAME|FILE", "A WiC set to test on (mcl-wic-en).")
    ] = None,
    encoder: Annotated[list[str] | None, several("E", "An encoder (hf).")] = None,
    metric: Annotated[list[str] | None, several("D", "A distance (cosine).")] = None,
    train: Annotated[
        str | None, Option(metavar="NAME|PATH", help="The pairs to fit on (each set's own).")
    ] = None,
    max_pairs: Annotated[int, Option(metavar="N", min=2, help="Training pairs at most.")] = 10_000,
    logistic: Annotated[
        bool, Option(help="The logistic-regression baseline, which encodes the training pairs.")
    ] = True,
    seed: output.Seed = 0,
    plugin: output.Plugins = None,
    format: output.FormatOption = output.Format.table,
) -> None:
    """Test how often an encoder and a metric tell whether two usages share a sense."""
    from scd_bench.progress import Progress
    from scd_bench.registry.registry import Registry
    from scd_bench.reports.accuracy import sheet
    from scd_bench.training.wic import Trial, accuracies

    tests = list(dict.fromkeys(dataset or ["mcl-wic-en"]))
    trial = Trial(encoder or [], metric or [], tests, train, max_pairs, logistic, seed)
    records = accuracies(trial, Registry(plugin or []), Progress())
    output.print_report([sheet(records)], records, format)
