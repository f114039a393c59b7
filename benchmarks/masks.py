"""Time masks on real JSON schemas beside other engines, on one thread, in one run.

    python -m benchmarks.masks FOLDER [--engines lab xgrammar] [--every N] [--tokenizer NAME]

Each schema is compiled afresh, and what it caches serves all its instances. What depends on the
vocabulary alone is built once, off the clock, for every engine. One mask is the time to advance
by a token and fill the mask.
"""

import argparse
import json
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import lab
from benchmarks.corpus import Case, cases, machine, token_ids
from benchmarks.engines import ANY_ORDER, ENGINES, Job, Timing, load_tokenizer, time_engines


def job_of(case: Case, tokenizer: Any) -> Job:
    source = json.dumps(case.schema)
    outputs = [token_ids(tokenizer, text)[:-1] for text, _ in case.instances]
    return Job(case.name, partial(lab.json_schema, source), ("json_schema", source), outputs)


def row(name: str, timings: list[Timing]) -> str:
    masks = np.concatenate([timing.masks[1:] for timing in timings]) * 1e6
    first = np.median([timing.compile + timing.masks[0] for timing in timings]) * 1e3
    total = np.median([timing.compile + sum(timing.masks) for timing in timings]) * 1e3
    return (
        f"| {name} | {len(timings)} | {first:.2f} ms | {np.median(masks):.1f} µs "
        f"| {np.percentile(masks, 99):,.0f} µs | {total:.1f} ms |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    usual = ["lab", ANY_ORDER, "llguidance"]
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=usual)
    parser.add_argument("--every", type=int, default=1, help="take every Nth schema")
    parser.add_argument("--rounds", type=int, default=3, help="to take the median of")
    parser.add_argument("--timeout", type=float, default=5, help="seconds for one schema")
    parser.add_argument("--tokenizer", help='a hub name, a folder, or "tekken" (131,072 tokens)')
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # what a schema leaves unenforced is not the subject here
    tokenizer = load_tokenizer(options.tokenizer)
    jobs = [job_of(case, tokenizer) for case in list(cases(options.folder))[:: options.every]]
    in_any_order = [job._replace(make=partial(job.make, key_order="any")) for job in jobs]

    work = {name: in_any_order if name == ANY_ORDER else jobs for name in options.engines}
    results = time_engines(work, tokenizer, options.rounds, options.timeout, options.cpu)
    common = set.intersection(*map(set, results.values()))
    print(f"{machine()}, {len(jobs)} schemas")
    for title, keep in (("each engine's own", None), ("those that all engines finish", common)):
        print(f"\nSchemas: {title}")
        print(
            "| engine | schemas | first mask | one mask | 99th percentile | compile and all masks |"
        )
        for name, timings in results.items():
            print(row(name, [t for case, t in timings.items() if keep is None or case in keep]))


if __name__ == "__main__":
    main()
