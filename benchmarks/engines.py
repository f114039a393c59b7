"""Our engine behind the peers' interface, and the one loop that times them all."""

import gc
import multiprocessing
import os
import time
from collections.abc import Callable
from importlib.resources import files
from multiprocessing.pool import Pool
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from transformers import AutoTokenizer

import lab
from benchmarks.corpus import default_tokenizer
from lab.automata.memory import all_interned
from lab.tokens.peers import PEERS, Language, Peer


class Job(NamedTuple):
    name: str
    make: Callable[[], lab.Constraint]
    for_peers: tuple[Language, str] | None
    outputs: list[list[int]]  # token ids, with no end token


class Timing(NamedTuple):
    compile: float
    masks: list[float]  # the first one, and then each step: advance by a token, and fill the mask
    stopped: int  # how many outputs met a token that the engine does not allow


class Lab:
    name = "lab"

    def __init__(self, tokenizer: Any, vocabulary: lab.Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.compile(lab.json_value)  # builds the trie, which all constraints share

    def compile(self, make: Callable[[], lab.Constraint]) -> None:
        self.constraint = make()
        self.restart()

    def restart(self) -> None:
        matcher = lab.Matcher(self.constraint, self.vocabulary)
        self.fill, self.advance = matcher.allowed, matcher.advance


class ForwardPass:
    """The default model in an engine's place, so that it is timed in turns with the engines."""

    def __init__(self, *_: Any) -> None:
        self.model = lab.load_model()

    def compile(self, _: Language, prompt: str) -> None:
        self.prompt_ids = self.ids = self.model.prompt_ids(prompt)

    def restart(self) -> None:
        self.ids = self.prompt_ids

    def advance(self, token_id: int) -> None:
        self.ids = [*self.ids, token_id]

    def fill(self) -> None:
        self.model.next_logits(self.ids)


ANY_ORDER = "lab-any-order"
ENGINES: dict[str, type[Lab | Peer]] = {"lab": Lab, ANY_ORDER: Lab} | {p.name: p for p in PEERS}
MODEL = "model"
_worker: dict[str, Any] = {}


def time_engines(
    work: dict[str, list[Job]], tokenizer: Any, rounds: int, timeout: float, cpu_time: bool = False
) -> dict[str, dict[str, Timing]]:
    """For each engine, the jobs that it finishes in every round, with each mask's median."""
    _worker.update(tokenizer=tokenizer, clock=time.process_time if cpu_time else time.perf_counter)
    timings = [_one_round(work, timeout) for _ in range(rounds)]
    return {name: _median_of([one[name] for one in timings]) for name in work}


def _one_round(work: dict[str, list[Job]], timeout: float) -> dict[str, dict[str, Timing]]:
    """The engines take turns job by job, so that a slow spell of the machine hits all alike.

    Each runs in a process of its own, which is stopped if a job hangs it.
    """
    timings: dict[str, dict[str, Timing]] = {name: {} for name in work}
    pools = {name: _start(name, jobs) for name, jobs in work.items()}
    for number in range(max(map(len, work.values()))):
        for name, jobs in work.items():
            try:
                if timing := pools[name].apply_async(_time_job, (number,)).get(timeout):
                    timings[name][jobs[number].name] = timing
            except multiprocessing.TimeoutError:
                pools[name].terminate()
                pools[name] = _start(name, jobs)
    for pool in pools.values():
        pool.terminate()
    return timings


def _median_of(rounds: list[dict[str, Timing]]) -> dict[str, Timing]:
    found = {}
    for name in set.intersection(*map(set, rounds)):
        compiling, masks, stopped = zip(*(timings[name] for timings in rounds), strict=True)
        found[name] = Timing(median(compiling), np.median(masks, axis=0).tolist(), stopped[0])
    return found


def _start(name: str, jobs: list[Job]) -> Pool:
    _worker["jobs"] = jobs
    pool = multiprocessing.get_context("fork").Pool(1)
    pool.apply(_set_up, (name,))
    return pool


def _set_up(name: str) -> None:
    os.environ["RAYON_NUM_THREADS"] = "1"
    tokenizer = _worker["tokenizer"]
    make = ForwardPass if name == MODEL else ENGINES[name]
    _worker["engine"] = make(tokenizer, lab.Vocabulary.from_tokenizer(tokenizer))
    forget_earlier_schemas()
    gc.freeze()  # or each collection between jobs would look through all of transformers


def _time_job(number: int) -> Timing | None:
    engine, job, clock = _worker["engine"], _worker["jobs"][number], _worker["clock"]
    arguments = (job.make,) if isinstance(engine, Lab) else job.for_peers
    if arguments is None:
        return None
    if isinstance(engine, Lab):
        engine.compile(lab.json_value)  # lets go of the last constraint
    forget_earlier_schemas()
    try:
        started = clock()
        engine.compile(*arguments)
        compiled = clock()
        engine.fill()
    except ValueError:  # a refusal
        return None
    masks, stopped = [clock() - compiled], 0
    for token_ids in job.outputs:
        engine.restart()
        try:
            for token_id in token_ids:
                before = clock()
                engine.advance(token_id)
                engine.fill()
                masks.append(clock() - before)
        except ValueError:
            stopped += 1
    return Timing(compiled - started, masks, stopped)


def forget_earlier_schemas() -> None:
    """Patterns that outlive a schema, such as a date's, would keep states that the peers cannot."""
    gc.collect()
    for pattern in all_interned():
        pattern.derivatives = None
    gc.collect()


def load_tokenizer(name: str | None) -> Any:
    if name == "tekken":  # the tokenizer of Mistral NeMo, which mistral-common ships
        from transformers.integrations.mistral import convert_tekken_tokenizer

        tokenizer = convert_tekken_tokenizer(
            str(files("mistral_common") / "data/tekken_240911.json")
        )
        tokenizer.eos_token = "</s>"
        return tokenizer
    return AutoTokenizer.from_pretrained(name) if name else default_tokenizer()
