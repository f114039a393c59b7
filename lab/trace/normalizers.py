"""Sum the whole vocabulary at each temperature of the slider.

With these few sums, any token's probability follows from its logit alone, so a saved trace need
not keep 49,152 logits a step.
"""

import math

import numpy as np

from lab.decoding.processors import Masked
from lab.decoding.sampling import Sampling, survivor_count
from lab.models.logits import Floats, log_sum_exp, softmax
from lab.trace.records import Normalizers

TEMPERATURES = (0.2, 0.5, 0.7, 1.0, 1.3, 1.6, 2.0)

Sums = tuple[float, float]  # the log of softmax's divisor, and the entropy in nats


def measure(logits: Floats, masked: Masked, sampling: Sampling) -> list[Normalizers]:
    """For each of the slider's temperatures, and for the sampler's own."""
    temperatures = sorted({*TEMPERATURES, sampling.shown_temperature})
    processed = masked.logits[masked.allowed]
    kept = _sums(logits[masked.allowed] if masked.stages else processed, temperatures)
    lost = _sums(logits[~masked.allowed], temperatures)
    after = _sums(processed, temperatures) if masked.stages else kept
    has_cuts = sampling.top_k is not None or sampling.top_p is not None
    ranked = np.sort(processed)[::-1] if has_cuts else processed

    def at(temperature: float) -> Normalizers:
        log_total, entropy_before = _joined(kept[temperature], lost[temperature])
        log_kept, _ = kept[temperature]
        log_processed, entropy_after = after[temperature]
        survivors, log_sampled = len(ranked), log_processed
        if has_cuts:
            survivors = survivor_count(softmax(ranked / temperature), sampling)
            log_sampled = log_sum_exp(ranked[:survivors] / temperature)
        return Normalizers(
            temperature=temperature,
            log_total=log_total,
            log_kept=log_kept,
            log_processed=log_processed,
            log_sampled=log_sampled,
            survivors=survivors,
            kept_mass=math.exp(log_kept - log_total),
            entropy_before=entropy_before / math.log(2),
            entropy_after=entropy_after / math.log(2),
        )

    return [at(temperature) for temperature in temperatures]


def at_temperature(measured: list[Normalizers], sampling: Sampling) -> Normalizers:
    return next(each for each in measured if each.temperature == sampling.shown_temperature)


def _sums(logits: Floats, temperatures: list[float]) -> dict[float, Sums]:
    """Over these logits alone, at each temperature."""
    if len(logits) == 0:
        return dict.fromkeys(temperatures, (-math.inf, 0.0))
    peak = float(logits.max())
    below, weights = logits - peak, np.empty_like(logits)
    sums = {}
    for temperature in temperatures:
        np.multiply(below, 1 / temperature, out=weights)  # a new array costs as much as the exp
        total = float(np.exp(weights, out=weights).sum())
        # einsum and not `@`, whose own threads would fight torch's for the cores.
        mean_below = float(np.einsum("i,i", weights, below)) / total / temperature
        sums[temperature] = peak / temperature + math.log(total), math.log(total) - mean_below
    return sums


def _joined(*parts: Sums) -> Sums:
    """The sums of a whole from those of its parts. Entropy: which part, then which token?"""
    log_total = float(np.logaddexp.reduce([log_part for log_part, _ in parts]))
    entropy = sum(
        math.exp(log_part - log_total) * (log_total - log_part + entropy_within)
        for log_part, entropy_within in parts
        if log_part > -math.inf
    )
    return log_total, entropy
