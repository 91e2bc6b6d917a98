"""Prints the table of docs/speed.md. Name benchmarks to run only those."""

import sys

import commands
import encoding
import itml

BENCHMARKS = {
    "encoding": encoding.same_model,
    "sense": encoding.shipped_encoders,
    "itml": itml.fitting,
    "apd": itml.apd,
    "repeat": commands.repeating,
    "leaderboard": commands.leaderboard,
}

if __name__ == "__main__":
    print("| Work | Peer | scd-bench | Ratio |\n|---|---|---|--:|")
    for name in sys.argv[1:] or BENCHMARKS:
        for work, peer, ours, ratio in BENCHMARKS[name]():
            print(f"| {work} | {peer} | {ours} | {ratio:,.{int(ratio < 100)}f}x |", flush=True)
