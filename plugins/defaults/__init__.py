"""What the commands use where an option is left out. The harness itself names no method."""

from scd_bench.api import hookimpl

_SENSES = "agglomerative:threshold=0.5,spread=0.1,smallest=0.02"
_DEFAULTS = {
    "run": {"clusterer": "agglomerative"},
    "discover": {
        "method": "context-mean",
        "encoder": "sense-base",
        "metric": "cosine",
        "clusterer": _SENSES,
        "aggregator": "sense-shift",
    },
    "discover --plain": {"method": "op-sgns"},
    "explain": {
        "method": "context-mean",
        "encoder": "sense-large",
        "metric": "cosine",
        "clusterer": "kmeans",
    },
    "timeline": {
        "encoder": "sense-large",
        "metric": "cosine",
        "clusterer": "kmeans:max_senses=8,tolerance=0.25",
    },
    "robustness": {"method": "op-sgns"},
    "vectors": {"encoder": "sense-base"},
    "train": {"recipe": "lora"},
    "wic": {"dataset": "mcl-wic-en"},
    "plugin new": {"aggregator": "ap-jsd"},
}


@hookimpl
def scd_defaults() -> list[tuple[str, str, str]]:
    return [(command, *each) for command, options in _DEFAULTS.items() for each in options.items()]
