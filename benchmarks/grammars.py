"""Time masks on grammars, regexes, free text and tools, beside llguidance and xgrammar.

    python -m benchmarks.grammars DATA [--engines lab] [--only WORD] [--tokenizer NAME] [--cpu]

DATA holds the folders `grammars` and `tools`. Each constraint is compiled afresh, and then walks a
real text and three seeded random ones. Every mask counts, the first visits too.
"""

import argparse
import warnings
from pathlib import Path
from statistics import mean, median
from typing import Any

import numpy as np

import lab
from benchmarks.corpus import machine, token_ids
from benchmarks.engines import MODEL, Job, Timing, load_tokenizer, time_engines
from benchmarks.grammar_cases import Case, all_cases

RANDOM_WALKS, STEPS = 3, 30


class RandomWalks:
    """Draws the first byte and then a token, or a walk would never leave its first string."""

    def __init__(self, vocabulary: lab.Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.first_bytes = np.array([data[0] if data else -1 for data in vocabulary.tokens])

    def walk(self, constraint: lab.Constraint, seed: int) -> list[int]:
        matcher, random = lab.Matcher(constraint, self.vocabulary), np.random.default_rng(seed)
        written: list[int] = []
        while len(written) < STEPS:
            allowed = np.flatnonzero(matcher.allowed() & (self.first_bytes >= 0))
            if not len(allowed):
                break
            first_bytes = self.first_bytes[allowed]
            if random.random() < 0.5:
                allowed = allowed[first_bytes == random.choice(np.unique(first_bytes))]
            written.append(int(random.choice(allowed)))
            matcher.advance(written[-1])
        return written


def job_of(case: Case, tokenizer: Any, walks: RandomWalks, first_seed: int) -> Job:
    constraint = case.make()
    outputs = [walks.walk(constraint, first_seed + number) for number in range(RANDOM_WALKS)]
    if case.text is not None:
        if not constraint.accepts(case.text):
            raise ValueError(f"{case.name}: {constraint.explain(case.text)}")
        outputs.insert(0, token_ids(tokenizer, case.text)[:-1])
    return Job(case.name, case.make, case.for_peers, outputs)


def passes_between(jobs: list[Job]) -> list[Job]:
    """Three forward passes after each constraint."""
    return [job._replace(for_peers=("regex", "Describe tea."), outputs=[[500] * 3]) for job in jobs]


def cells(timing: Timing | None) -> str:
    if timing is None:
        return "- | - | -"
    figures = (timing.compile, mean(timing.masks), max(timing.masks))
    note = "*" if timing.stopped else ""
    return " | ".join(f"{1000 * seconds:,.2f}{note}" for seconds in figures)


def summary(engine: str, timings: dict[str, Timing]) -> str:
    means = {name: 1000 * mean(timing.masks) for name, timing in timings.items()}
    slowest = {name: 1000 * max(timing.masks) for name, timing in timings.items()}
    compiling = [1000 * timing.compile for timing in timings.values()]
    figures = [median(compiling), median(means.values()), max(means.values())]
    figures += [median(slowest.values()), max(slowest.values())]
    return f"| {engine} | {len(timings)} | " + " | ".join(f"{ms:,.2f}" for ms in figures) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    engines = ["lab", "llguidance", "xgrammar"]
    parser.add_argument("--engines", nargs="+", choices=engines, default=engines)
    parser.add_argument("--only", default="", help="the constraints with this in their name")
    parser.add_argument("--rounds", type=int, default=3, help="to take the median of")
    parser.add_argument("--seed", type=int, default=0, help="of the first random walk")
    parser.add_argument("--timeout", type=float, default=3, help="seconds for one constraint")
    parser.add_argument("--tokenizer", help='a hub name, a folder, or "tekken" (131,072 tokens)')
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # what a schema leaves unenforced is not the subject here
    tokenizer = load_tokenizer(options.tokenizer)
    walks = RandomWalks(lab.Vocabulary.from_tokenizer(tokenizer))
    cases = [case for case in all_cases(options.data) if options.only in case.name]
    jobs = [job_of(case, tokenizer, walks, options.seed) for case in cases]
    work = dict.fromkeys(options.engines, jobs) | {MODEL: passes_between(jobs)}
    results = time_engines(work, tokenizer, options.rounds, options.timeout, options.cpu)
    one_pass = median(s for timing in results.pop(MODEL).values() for s in timing.masks[1:])

    print(f"{machine()}, {len(walks.vocabulary):,} tokens. All times are in ms.")
    print("-: refused, too slow or not expressible. *: the engine blocked a token of some walk.\n")
    print("| constraint | " + " | ".join(f"{name}: compile | mean | slowest" for name in results))
    for job in jobs:
        print(f"| {job.name} | " + " | ".join(cells(t.get(job.name)) for t in results.values()))
    print("\n| engine | constraints | compile, median | mean mask, median | and worst ", end="")
    print("| slowest mask, median | and worst |")
    for engine, timings in results.items():
        if timings:
            print(summary(engine, timings))
    if not options.cpu:
        print(f"\nOne forward pass: {1000 * one_pass:.0f} ms")


if __name__ == "__main__":
    main()
