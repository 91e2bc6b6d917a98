from scd_bench.cli import main

main()
