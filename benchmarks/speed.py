"""Prints the table of docs/speed.md. Name benchmarks to run only those."""

import sys

import aggregators
import commands
import corpora
import encoding
import hardware
import itml

BENCHMARKS = {
    "encoding": encoding.same_model,
    "sense": encoding.shipped_encoders,
    "words": encoding.every_word,
    "hardware": hardware.share_of_the_product_rate,
    "usages": corpora.finding_usages,
    "sgns": corpora.skip_gram,
    "grid": aggregators.grid,
    "itml": itml.fitting,
    "apd": itml.apd,
    "start": commands.starting,
    "repeat": commands.repeating,
    "leaderboard": commands.leaderboard,
}

if __name__ == "__main__":
    print("| Work | Peer | scd-bench | Ratio |\n|---|---|---|--:|")
    for name in sys.argv[1:] or BENCHMARKS:
        for work, peer, ours, ratio in BENCHMARKS[name]():
            print(
                f"| {work} | {peer} | {ours} | {ratio:,.{(ratio < 100) + (ratio < 2)}f}x |",
                flush=True,
            )
