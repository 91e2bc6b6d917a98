"""How far bfloat16 moves Spearman from float32, plain and standardised."""

import sys

import scd_bench


def main() -> None:
    datasets = sys.argv[1:] or ["rushifteval-1", "semeval-sv-annotated"]
    exact, reduced = (
        scd_bench.run(
            encoder=[f"hf:precision={precision}", f"hf:precision={precision},standardise"],
            metric=["cosine", "euclidean"],
            dataset=datasets,
            max_usages=40,
            shuffles=0,
        )
        for precision in ("float32", "bfloat16")
    )
    for a, b in zip(exact, reduced, strict=True):
        print(f"{a.dataset}, {a.title}: {a.spearman:.4f}, moved by {b.spearman - a.spearman:+.4f}")


if __name__ == "__main__":
    main()
