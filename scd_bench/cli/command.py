"""Makes a command's options from its model, and prints its report."""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import click

from scd_bench.commands.dispatch import Command
from scd_bench.errors import InputError
from scd_bench.progress import Progress
from scd_bench.reports import Format
from scd_bench.reports.terminal import terminal
from scd_bench.types.options import Options

_BY_POSITION = "_by_position"


def click_command(name: str) -> click.Command:
    command, formats = Command(name), [str(each) for each in Format]
    format = click.Option(
        ["--format"],
        type=click.Choice(formats, case_sensitive=False),
        multiple=True,
        metavar="F",
        help=f"One of {', '.join(formats)}.",
    )
    return click.Command(
        name,
        params=[*_parameters(command.options), format],
        help=command.description,
        callback=partial(_run, command),
    )


def _parameters(model: type[Options]) -> Iterator[click.Parameter]:
    helps, fields = model.helps(), model.model_fields
    for key in model.arguments():
        required, many = fields[key].is_required(), model.is_repeated(key)
        metavar = (helps[key].metavar if required else f"[{helps[key].metavar}]") + "..." * many
        count = -1 if many else 1
        yield click.Argument([key + _BY_POSITION], required, metavar=metavar, nargs=count)
    for key, help in helps.items():
        field, name = fields[key], key.replace("_", "-")
        if field.annotation is bool:
            flags = f"--{name}/--no-{name}" if field.default else f"--{name}"
            yield click.Option([flags], is_flag=True, default=None, help=help.text)
        elif not (help.argument and field.is_required()):
            default = help.command_line_default or field.default
            shown = not field.is_required() and default not in (None, "", [], ())
            yield click.Option(
                [f"--{name}"],
                multiple=True,  # Otherwise the last of several values would win in silence.
                required=field.is_required(),
                metavar=help.metavar,
                help=help.text
                + " May be repeated." * model.is_repeated(key)
                + f" Default: {default}." * shown,
            )


def _values(model: type[Options], typed: Mapping[str, Any]) -> dict[str, Any]:
    given: dict[str, list[Any]] = {}
    for name in sorted(typed, key=lambda name: not name.endswith(_BY_POSITION)):
        items = typed[name] if isinstance(typed[name], tuple) else [typed[name]]
        if items := [item for item in items if item is not None]:
            given.setdefault(name.removesuffix(_BY_POSITION), []).extend(items)
    for key, items in given.items():
        if not model.is_repeated(key) and len(set(items)) > 1:
            several = " and ".join(map(str, items))
            raise InputError(f"--{key.replace('_', '-')} takes one value, and was given {several}")
    return {key: items if model.is_repeated(key) else items[0] for key, items in given.items()}


def _run(command: Command, /, **typed: Any) -> int:
    values, progress = _values(command.options, typed), Progress()
    format = values.pop("format", Format.table)
    report = command(values, progress, command_line=True)
    width = max(40, shutil.get_terminal_size().columns)
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    for piece in report.pieces(format, width, colour):
        print(piece)
    if format in (Format.json, Format.csv, Format.html, Format.bibtex):
        for line in [*report.notes, *filter(None, [terminal(report.aside, width)])]:
            progress.say(line)
    return int(report.failed)
