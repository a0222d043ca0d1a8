"""The network's mean output becomes an involvement with a 90% interval."""

import numpy as np

from humaninv_core.manifest import Calibration
from humaninv_core.reading import Reading


def involvement(calibration: Calibration, raw: float) -> float:
    return round(float(np.interp(raw, calibration.knots, calibration.involvement)), 4)


def interval(calibration: Calibration, reading: Reading) -> tuple[float, float]:
    """Wider for a short text. An unfamiliar one stretches it, in the end to all of 0 to 1."""
    raw, words = reading.involvement, len(reading.machine_odds)
    stretch = min(1, max(0, reading.tokens_per_word - calibration.familiar_tokens_per_word))
    lengths = np.log([band.words for band in calibration.bands])

    def end(curves: list[list[float]], limit: float) -> float:
        by_length = [np.interp(raw, calibration.knots, curve) for curve in curves]
        fitted = float(np.interp(np.log(words), lengths, by_length))
        return round(fitted + stretch * (limit - fitted), 4)

    return (
        end([band.lower for band in calibration.bands], 0),
        end([band.upper for band in calibration.bands], 1),
    )
