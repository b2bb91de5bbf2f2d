"""Every sampler at work on a small table of two numbers."""

from pathlib import Path

import numpy as np

import hypper
from hypper.plot.scenes import Scene
from hypper.samplers.base import Sampler, Training

# Each cloud's class, rows, centre and spread.
_TWO_CLASSES = [(1, 11, (1.2, 1.2), 0.9), (0, 44, (0, 0), 1.0)]
_THREE_CLASSES = [
    (2, 7, (1.6, 2.6), 0.6),
    (1, 18, (2.8, 0), 0.7),
    (0, 5, (-1.8, 2.8), 0.3),
    (0, 45, (0, 0), 0.8),
]
# Rows nearer than this would hide the lines between them.
_SPACING = 0.24


def techniques() -> dict[str, tuple[str, Sampler]]:
    """Return the title and the seeded sampler of each picture, by file name."""
    listed = {
        "random_under": ("Random undersampling", hypper.MixedRandomUnderSampler()),
        "tomek": ("Tomek links", hypper.MixedTomekLinks()),
        "enn": ("Edited nearest neighbours", hypper.MixedENN()),
        "random_over": ("Random oversampling", hypper.MixedRandomOverSampler()),
        "smote_k1": ("SMOTE, k = 1", hypper.MixedSMOTE(k_neighbors=1)),
        "smote_k2": ("SMOTE, k = 2", hypper.MixedSMOTE(k_neighbors=2)),
        "smote_tomek": ("SMOTE + Tomek", hypper.MixedSMOTETomek()),
        "smote_enn": ("SMOTE + ENN", hypper.MixedSMOTEENN()),
        "smote_enn_tomek": ("SMOTE + ENN + Tomek", hypper.MixedSMOTEENNTomek()),
        "scut": ("SCUT", hypper.SCUT(n_clusters=4)),
        "hypper": ("Hypergraph rating R1, α = 0", hypper.HypperUnderSampler(alpha=0, bins=4)),
        "importance": ("Importance sampling", hypper.ImportanceUnderSampler()),
    }
    for _, sampler in listed.values():
        if "random_state" in sampler.get_params():
            sampler.set_params(random_state=0)
    return listed


def scene(name: str) -> Scene:
    """Run one technique on the gallery's table."""
    return Scene(*techniques()[name], _clouds(_THREE_CLASSES if name == "scut" else _TWO_CLASSES))


def draw_gallery(folder: str | Path) -> list[Path]:
    """Write NAME.png and NAME.gif for each of `techniques`, and return the paths."""
    paths = []
    for name in techniques():
        figure, animation = Path(folder, f"{name}.png"), Path(folder, f"{name}.gif")
        shown = scene(name)
        shown.save_figure(figure)
        shown.save_animation(animation)
        paths += [figure, animation]
    return paths


def _clouds(clouds: list) -> Training:
    rng = np.random.default_rng(2)
    X, y = np.empty((0, 2)), np.empty(0, dtype=int)
    for code, rows, centre, spread in clouds:
        y = np.append(y, [code] * rows)
        while len(X) < len(y):
            place = centre + spread * rng.normal(size=2).clip(-2.2, 2.2)
            if (np.linalg.norm(X - place, axis=1) > _SPACING).all():
                X = np.vstack([X, place])
    # Standardised, so that distances on the page are the ones that the samplers measure.
    return Training.of(X / X.std(axis=0), y)
