"""The three commands, from their options to a report."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from scd_bench.data.text import validated
from scd_bench.discovery import explaining, views
from scd_bench.discovery.robustness import Robustness
from scd_bench.discovery.search import Search
from scd_bench.discovery.settings import Comparison, Discovery, Question
from scd_bench.executor import cluster
from scd_bench.progress import Progress
from scd_bench.registry.registry import Registry
from scd_bench.reports.report import Report
from scd_bench.runner.request import given_options

Settings = TypeVar("Settings", Discovery, Question, Comparison)


@contextmanager
def _asked(
    model: type[Settings], options: Mapping[str, Any], progress: Progress
) -> Iterator[tuple[Settings, Registry]]:
    settings = validated(model, given_options(model, options), "bad option")
    registry = Registry(settings.plugin)
    registry.warn(progress)
    with cluster(settings.scheduler):
        yield settings, registry


def discover(options: Mapping[str, Any], progress: Progress) -> Report:
    with _asked(Discovery, options, progress) as (settings, registry):
        search = Search(settings, registry, progress)
        search.run()
    return views.search_report(search)


def explain(options: Mapping[str, Any], progress: Progress) -> Report:
    with _asked(Question, options, progress) as (question, registry):
        return explaining.explain(question, registry, progress)


def robustness(options: Mapping[str, Any], progress: Progress) -> Report:
    from scd_bench.discovery.robustness_views import robustness_report

    with _asked(Comparison, options, progress) as (request, registry):
        if not (request.method or request.encoder):
            request.method = ["op-sgns"]
        found = Robustness(request, registry, progress).run()
    return robustness_report(found, request.out)
