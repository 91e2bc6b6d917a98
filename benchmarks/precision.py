"""How far bfloat16 moves Spearman from float32, plain and standardised."""

import sys

import scd_bench

_TOLERANCE = 0.005


def main() -> None:
    datasets = sys.argv[1:] or ["rushifteval-1", "semeval-la-annotated"]
    exact, reduced = (
        scd_bench.run(
            encoder=[f"hf:precision={precision}", f"hf:precision={precision},standardise"],
            metric=["cosine", "euclidean"],
            dataset=datasets,
            shuffles=0,
        )
        for precision in ("float32", "bfloat16")
    )
    gaps = [abs(a.spearman - b.spearman) for a, b in zip(exact, reduced, strict=True)]
    for result, gap in zip(exact, gaps, strict=True):
        print(f"{result.dataset}, {result.title}: {result.spearman:.4f}, moved by {gap:.4f}")
    sys.exit(int(max(gaps) > _TOLERANCE))


if __name__ == "__main__":
    main()
