"""Time and peak memory of a whole run, beside the demo's in the same sitting.

python benchmarks/whole_run.py policies corpus.parquet -w WORKSPACE
"""

import sys
import tempfile

from measuring import Cost, cost_of_harken


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        demo = cost_of_harken("demo", "-w", folder)
    run = cost_of_harken(*sys.argv[1:])
    for name, own, baseline in zip(Cost._fields, run, demo, strict=True):
        print(f"{name.replace('_', ' ')}: {own:,.0f}, which is {own / baseline:.1f} times the demo's {baseline:,.0f}")


if __name__ == "__main__":
    main()
