"""A comparison of two folders of results, as sheets, records and JUnit XML."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from xml.etree import ElementTree

from scd_bench.reports.records import Record
from scd_bench.reports.sheet import Sheet, figure, one_line, plain_sheet
from scd_bench.results.comparison import Change


def sheets(changes: Sequence[Change], tolerance: float) -> list[Sheet]:
    ordered = sorted(changes, key=lambda change: not change.fails)
    counts = Counter(change.verdict for change in ordered)
    outcome = "Failed" if ordered[0].fails else "Passed"
    tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
    sheet = plain_sheet(
        f"{outcome}: {tally} (tolerance {tolerance:g})",
        ["Dataset", "Method", "Verdict", "Old", "New", "Change"],
        [[c.dataset, c.method, c.verdict, figure(c.old), figure(c.new), _gain(c)] for c in ordered],
        text_columns=3,
    )
    sheet.legend = [f"{c.method} on {c.dataset}: {_why(c)}." for c in ordered if _why(c)]
    return [sheet]


def _gain(change: Change) -> str:
    if change.old is None or change.new is None:
        return ""
    return "+" * (change.new > change.old) + figure(change.new - change.old)


def _why(change: Change) -> str:
    moves = ", ".join(f"{word} {old} to {new}" for word, old, new in change.moved)
    return change.reason or (moves and f"moved most in rank: {moves}")


def records(changes: Sequence[Change]) -> list[Record]:
    return [asdict(c) | {"moved": [move._asdict() for move in c.moved]} for c in changes]


def junit(changes: Sequence[Change]) -> bytes:
    totals = {"tests": str(len(changes)), "failures": str(sum(c.fails for c in changes))}
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, name="scd-bench compare", errors="0")
    for change in changes:
        names = {"classname": one_line(change.dataset), "name": one_line(change.method)}
        case = ElementTree.SubElement(suite, "testcase", names)
        if change.fails:
            message = f"Spearman was {figure(change.old)} and is {figure(change.new) or 'missing'}"
            failure = ElementTree.SubElement(case, "failure", message=message, type=change.verdict)
            failure.text = one_line(_why(change))
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
