"""Every sampler at work on a small table of two numbers."""

from pathlib import Path

import numpy as np

import hypper
from hypper.plot.scenes import Scene
from hypper.samplers.base import Sampler, Training

# Each cloud's class, rows, centre and spread.
_TWO_CLASSES = [(0, 70, (0, 0), 1.0), (1, 14, (1.2, 1.0), 0.75)]
_THREE_CLASSES = [
    (0, 70, (0, 0), 0.7),
    (0, 8, (-2, 2.6), 0.3),
    (1, 26, (2.6, 0), 0.6),
    (2, 10, (1.2, 2.4), 0.55),
]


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
    rng = np.random.default_rng(3)
    X = np.vstack([rng.normal(centre, spread, (rows, 2)) for _, rows, centre, spread in clouds])
    y = np.concatenate([np.full(rows, code) for code, rows, *_ in clouds])
    # Standardised, so that distances on the page are the ones that the samplers measure.
    return Training.of(X / X.std(axis=0), y)
