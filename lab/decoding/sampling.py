"""From logits to one token: temperature, renormalize, top-k and top-p, draw.

Left out: repetition penalties, which are a few lines as a processor, and beams.
"""

import math
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
from numpy.typing import NDArray

from lab.decoding.processors import Mask, Masked
from lab.models.logits import Floats, softmax

LOWEST_TEMPERATURE = 1e-300


@dataclass(frozen=True)
class Sampling:
    """How a token is picked from those allowed. Temperature 0 picks the best one."""

    temperature: float = 0
    top_k: int | None = None
    top_p: float | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        temperature, top_p = self.temperature, self.top_p
        if not (isinstance(temperature, Real) and 0 <= temperature < math.inf):
            raise ValueError(f"temperature must be a number, 0 or more, not {temperature!r}.")
        if 0 < float(temperature) < LOWEST_TEMPERATURE:
            raise ValueError(
                f"temperature must be 0, or {LOWEST_TEMPERATURE} or more: dividing by "
                f"{temperature!r} overflows. Temperature 0 takes the best token."
            )
        if top_p is not None and not (isinstance(top_p, Real) and 0 < top_p <= 1):
            raise ValueError(f"top_p must be above 0 and at most 1, or None, not {top_p!r}.")
        # NumPy's numbers become Python's, so that they can be written as JSON.
        vars(self).update(
            temperature=float(temperature),
            top_k=None if self.top_k is None else whole_number("top_k", self.top_k, least=1),
            top_p=None if top_p is None else float(top_p),
            seed=whole_number("seed", self.seed, least=0),
        )

    @property
    def shown_temperature(self) -> float:
        """What the softmax divides by. For temperature 0 that is 1: the argmax is the same."""
        return self.temperature or 1.0


def whole_number(name: str, value: object, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def masked_softmax(masked: Masked, sampling: Sampling) -> Floats:
    """The softmax over the allowed tokens alone. The others get 0."""
    probabilities = np.zeros(len(masked.logits))
    kept = masked.logits[masked.allowed]
    probabilities[masked.allowed] = softmax((kept - kept.max()) / sampling.shown_temperature)
    return probabilities


def sample(probabilities: Floats, sampling: Sampling, step: int) -> int:
    """Draw a token by the Gumbel-max trick: add noise to each log-probability, take the argmax.

    Dividing by exponential noise is the same thing without the logs. The noise depends only on the
    seed and the step, so runs with and without a mask stay together until it removes the argmax.
    """
    if sampling.temperature == 0:
        return int(probabilities.argmax())
    noise = np.random.default_rng([sampling.seed, step]).standard_exponential(len(probabilities))
    return int((top_k_top_p(probabilities, sampling) / noise).argmax())


def top_k_top_p(probabilities: Floats, sampling: Sampling) -> Floats:
    """Set all but the likeliest tokens to 0."""
    if sampling.top_k is None and sampling.top_p is None:
        return probabilities
    possible = probabilities > 0
    count = survivor_count(np.sort(probabilities[possible])[::-1], sampling)
    survivors = best(probabilities, possible, count)
    kept = np.zeros_like(probabilities)
    kept[survivors] = probabilities[survivors]
    return kept


def survivor_count(ranked: Floats, sampling: Sampling) -> int:
    """How many of these probabilities, highest first, are left by top-k and then top-p."""
    ranked = ranked[: sampling.top_k]
    if sampling.top_p is None or sampling.top_p == 1:
        return len(ranked)
    running_total = np.cumsum(ranked / ranked.sum())
    return min(int(np.searchsorted(running_total, sampling.top_p)) + 1, len(ranked))


def best(scores: Floats, among: Mask, count: int) -> NDArray[np.intp]:
    """The ids of the `count` highest scores, best first. The lower id wins a tie."""
    rivals = scores[among]
    if count < len(rivals):
        rivals.partition(-count)
        among = among & (scores >= rivals[-count])
    ids = np.flatnonzero(among)
    return ids[np.argsort(-scores[ids], kind="stable")[:count]]
