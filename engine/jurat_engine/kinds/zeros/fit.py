"""The optimum of a weighted logistic fit, by damped Newton steps in floats (docs/spec/zeros-fit.md)."""

import math
from typing import Any

from jurat_core.claims import Json
from jurat_engine.kinds.zeros.limits import number

_STEPS = 200

# Each task's log2(minutes), success rate and share.
Rows = list[tuple[float, float, float]]


def _softplus(z: float) -> float:
    return max(z, 0) + math.log1p(math.exp(-abs(z)))


def _loss(rows: Rows, penalty: float, slope: float, intercept: float) -> float:
    logits = ((slope * x + intercept, rate, share) for x, rate, share in rows)
    entropy = math.fsum(share * (rate * _softplus(-z) + (1 - rate) * _softplus(z)) for z, rate, share in logits)
    return penalty * slope * slope / 2 + entropy


def _newton_step(rows: Rows, penalty: float, slope: float, intercept: float) -> tuple[float, float]:
    errors, curvatures = [], []
    for x, rate, share in rows:
        z = slope * x + intercept
        success, failure = math.exp(-_softplus(-z)), math.exp(-_softplus(z))
        errors.append(share * ((1 - rate) * success - rate * failure))
        curvatures.append(share * success * failure)
    # About the curvature's centre of mass the Hessian is diagonal, so nothing cancels.
    mass = math.fsum(curvatures)
    centre = math.fsum(h * x for h, (x, _, _) in zip(curvatures, rows, strict=True)) / mass
    inertia = penalty + math.fsum(h * (x - centre) ** 2 for h, (x, _, _) in zip(curvatures, rows, strict=True))
    torque = penalty * slope + math.fsum(error * (x - centre) for error, (x, _, _) in zip(errors, rows, strict=True))
    return -torque / inertia, centre * torque / inertia - math.fsum(errors) / mass


def _minimise(rows: Rows, penalty: float) -> tuple[float, float]:
    slope = intercept = 0.0
    for _ in range(_STEPS):
        by_slope, by_intercept = _newton_step(rows, penalty, slope, intercept)
        if abs(by_slope) + abs(by_intercept) < 1e-9 * (1 + abs(slope) + abs(intercept)):
            return slope + by_slope, intercept + by_intercept
        ceiling, length = _loss(rows, penalty, slope, intercept) * (1 + 1e-13), 1.0
        while _loss(rows, penalty, slope + length * by_slope, intercept + length * by_intercept) > ceiling:
            length /= 2
        slope, intercept = slope + length * by_slope, intercept + length * by_intercept
    raise ArithmeticError("Newton's method did not settle")


def optimum(tasks: list[list[Any]], penalty: str) -> list[str]:
    """Return the slope and the intercept. Raises ArithmeticError if there is no optimum."""
    weights = [float(number(weight)) / math.sqrt(family) for _, _, weight, family in tasks]
    total = math.fsum(weights)
    rows = [
        (math.log2(number(task[0])), float(number(task[1])), weight / total)
        for task, weight in zip(tasks, weights, strict=True)
    ]
    return [f"{value:.17f}" for value in _minimise(rows, float(number(penalty)))]


def certify(claim: Json) -> Json:
    try:
        if claim["form"] == "fit":
            return {"at": optimum(claim["tasks"], claim["penalty"])}
        return {"at": [optimum(model["tasks"], claim["penalty"]) for model in claim["models"]]}
    except ArithmeticError:
        return {}
