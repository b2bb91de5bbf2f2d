"""Scores of the partition into classes, from each class's mass in each hyperedge."""

import numpy as np

from hypper.graph.walks import divide


def boundary_volume(mass: np.ndarray, edge_weights: np.ndarray) -> float:
    """Return Σ w·a·b / d(e) over the hyperedges and every pair of classes."""
    total = mass.sum(axis=0)
    pairs = (mass * (total - mass)).sum(axis=0) / 2
    return float(divide(pairs, total) @ edge_weights)


def conductance(mass: np.ndarray, edge_weights: np.ndarray) -> float:
    """Return the largest conductance of a cut between one class and the rest."""
    total = mass.sum(axis=0)
    boundaries = divide(mass * (total - mass), total) @ edge_weights
    volumes = mass @ edge_weights
    return float(divide(boundaries, np.minimum(volumes, volumes.sum() - volumes)).max())


def modularity(mass: np.ndarray, edge_weights: np.ndarray) -> float:
    """Return the chance that one step stays in its class, less that chance at random."""
    volumes = mass @ edge_weights
    if not volumes.sum():
        return 0.0
    stays = 1 - 2 * boundary_volume(mass, edge_weights) / volumes.sum()
    return float(stays - np.square(volumes / volumes.sum()).sum())
