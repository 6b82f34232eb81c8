"""A small Gaussian process with one length scale a knob, so that it learns which knobs matter."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
FIT_STEPS = 14
ROOT5 = 5**0.5


@dataclass(frozen=True)
class Surrogate:
    points: Array
    unordered: Mask  # columns where only "same or not" counts
    relevance: Array  # inverse squared length scales
    inverse: Array
    weights: Array
    mean: float
    scale: float

    def predict(self, places: Array) -> tuple[Array, Array]:
        """The expected value at each place, and its standard deviation."""
        ordered = np.sqrt(self.relevance) * ~self.unordered
        a, b = places * ordered, self.points * ordered
        squares = (a * a).sum(1)[:, None] + (b * b).sum(1) - 2 * _product(a, b.T)
        for column in np.flatnonzero(self.unordered):
            differs = places[:, column, None] != self.points[:, column]
            squares += differs * (self.relevance[column] / 4)
        similarity, _ = _matern(np.maximum(squares, 0))
        explained = (_product(similarity, self.inverse) * similarity).sum(1)
        deviation = np.sqrt(np.maximum(1 - explained, 1e-12))
        return self.mean + (similarity * self.weights).sum(1), self.scale * deviation


def fit(points: Array, unordered: Mask, values: Array) -> Surrogate:
    """Maximize the likelihood by sign steps, under a prior that most knobs do nothing."""
    count, knobs = points.shape
    gaps = (points[:, None, :] - points[None, :, :]) ** 2
    gaps[:, :, unordered] = (gaps[:, :, unordered] > 0) / 4
    mean = float(values.mean())
    centred = values - mean
    logs = np.append(np.full(knobs, np.log(3 / knobs)), -4.0)  # the last is the noise
    steps, last = np.full(knobs + 1, 0.7), np.zeros(knobs + 1)
    lift = 0.1 + 1.5 / knobs  # among few knobs, each is likelier to matter
    for round_ in range(FIT_STEPS + 1):
        relevance, noise = np.exp(logs[:-1]), np.exp(logs[-1])
        similarity, slope = _matern(np.einsum("ijk,k->ij", gaps, relevance))
        inverse = np.linalg.inv(similarity + noise * np.eye(count)).astype(np.float64)
        weights = (inverse * centred).sum(1)
        variance = max(float((centred * weights).sum()) / count, 1e-300)
        if round_ == FIT_STEPS:
            break
        pressure = (np.outer(weights, weights) / variance - inverse) / 2
        by_knob = np.einsum("ij,ijk->k", pressure * slope, gaps) * relevance
        prior = lift - (lift + 0.65) * relevance / (relevance + 0.3)
        signs = np.sign(np.append(by_knob + prior, np.trace(pressure) * noise - 0.1))
        steps *= np.where(signs * last < 0, 0.5, 1.15)
        logs, last = np.clip(logs + signs * steps, -16, 9), signs
    return Surrogate(points, unordered, relevance, inverse, weights, mean, variance**0.5)


def _matern(squares: Array) -> tuple[Array, Array]:
    """The Matérn 5/2 kernel, and its derivative by the squared distance."""
    distance = ROOT5 * np.sqrt(squares)
    decay = np.exp(-distance)
    return (1 + distance + distance**2 / 3) * decay, -5 / 6 * (1 + distance) * decay


def _product(a: Array, b: Array) -> Array:
    # Not `@`: BLAS would start threads that fight the trials for cores, and round by their number.
    product: Array = np.einsum("ij,jk->ik", a, b)
    return product
