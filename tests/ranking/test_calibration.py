"""Confidence is fitted to outcomes."""

from random import Random

import pytest

from mile_nb.ranking.calibration import Calibration, fit_calibration, reliability


def test_calibration_recovers_a_known_distortion():
    rng, truth = Random(0), Calibration(0.5, -1.0)
    said = [rng.random() for _ in range(4000)]
    right = [rng.random() < truth(probability) for probability in said]
    fitted = fit_calibration(said, right)
    assert (fitted.slope, fitted.bias) == pytest.approx((0.5, -1.0), abs=0.1)
    bands = [band for band in reliability([fitted(p) for p in said], right) if band["total"] > 300]
    assert bands and all(abs(band["right"] / band["total"] - band["confidence"]) < 0.06 for band in bands)
    assert fit_calibration(said[:9], right[:9]) is None and fit_calibration(said, [True] * 4000)(0.5) > 0.99
