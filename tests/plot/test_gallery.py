from collections import Counter

import numpy as np
import pytest
from PIL import Image

from hypper.plot import gallery


@pytest.mark.parametrize("name", gallery.techniques())
def test_the_last_frame_is_what_the_sampler_returns(name):
    scene = gallery.scene(name)
    sampler = gallery.techniques()[name][1]
    X, y = sampler.fit_resample(scene.training.table.to_numpy(), scene.training.classes.codes)
    assert scene.events
    assert scene.rows_after(len(scene.events)) == Counter(zip(*X.T, y, strict=True))


@pytest.mark.parametrize(("name", "k"), [("tomek", 1), ("enn", 3)])
def test_lines_lead_to_the_nearest_rows(name, k):
    scene = gallery.scene(name)
    places = scene.training.table.to_numpy()
    for event in scene.events:
        nearest = np.linalg.norm(places - event.place, axis=1).argsort()[1 : k + 1]
        np.testing.assert_array_equal(event.reasons, places[nearest])


@pytest.mark.parametrize("name", ["smote_k2", "scut"])
def test_new_rows_lie_on_their_lines(name):
    made = [event for event in gallery.scene(name).events if event.action == "made"]
    assert made
    for event in made:
        parts = np.linalg.norm(event.reasons - event.place, axis=1)
        assert parts.sum() == pytest.approx(np.linalg.norm(np.subtract(*event.reasons)))


def test_the_three_stage_hybrid_shows_all_three():
    stages = {event.stage for event in gallery.scene("smote_enn_tomek").events}
    assert stages == {"SMOTE", "ENN", "Tomek"}


def test_a_figure_and_an_animation_are_written(tmp_path, monkeypatch):
    only = {"tomek": gallery.techniques()["tomek"]}
    monkeypatch.setattr(gallery, "techniques", lambda: only)
    paths = gallery.draw_gallery(tmp_path / "new")
    assert set(paths) == set((tmp_path / "new").iterdir())
    with Image.open(paths[0]) as figure, Image.open(paths[1]) as animation:
        assert figure.format == "PNG"
        assert animation.n_frames == len(gallery.scene("tomek").events) + 2
