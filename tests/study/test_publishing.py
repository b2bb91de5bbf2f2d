import shutil
from pathlib import Path

import pytest

from hypper.files import file_digest, write_text
from hypper.study.cache import publishing
from hypper.study.cache.publishing import STUDY, ensure_manifest, is_published, publish
from hypper.study.cache.staleness import config_digests, why_stale

pytestmark = pytest.mark.usefixtures("plan_of")


def cached(name, text):
    """The cache's folders for a study of one dataset, and their places."""
    tables, model = f"results/work/aggregate/study-{text}", f"results/work/refit/{name}-{text}"
    for path in (f"{tables}/scores.csv", f"{tables}/tables/{name}.csv", f"{model}/model.json"):
        write_text(path, text)
    write_text(f"{tables}/.results/about.json", text)
    return [(tables, "."), (model, f"model/{name}")]


def shown():
    files = (path for path in Path("results").rglob("*") if path.is_file())
    return {
        path.relative_to("results").as_posix(): path.read_text()
        for path in files
        if path.parts[1] not in ("work", "edited", ".published")
    }


FEB = {"scores.csv": "2", "tables/feb.csv": "2", "model/feb/model.json": "2"}


@pytest.mark.parametrize("has_manifest", [True, False])
def test_only_what_was_published_is_replaced_or_removed(has_manifest):
    publish(STUDY, cached("jan", "1"))
    if not has_manifest:
        shutil.rmtree("results/.published")
    mine = {"tables/scored.csv": "mine", "model/backup/model.json": "1", "notes.txt": "mine"}
    for name, text in mine.items():
        write_text(f"results/{name}", text)
    assert publish(STUDY, cached("feb", "2")) is None
    assert shown() == FEB | mine
    assert not Path("results/model/jan").exists()


def test_an_unfinished_run_in_a_folder_without_a_manifest():
    publish(STUDY, cached("jan", "1"))
    shutil.rmtree("results/.published")
    ensure_manifest(STUDY)
    assert "did not publish" in why_stale(Path())
    shutil.rmtree("results/work")
    assert publish(STUDY, cached("feb", "2"), {}) is None
    assert (shown(), why_stale(Path())) == (FEB, None)


def test_edited_files_and_those_in_the_way_are_kept():
    publish(STUDY, cached("jan", "1"), "origin")
    assert is_published(STUDY, "origin")
    assert not is_published(STUDY, "another")
    names = ["scores.csv", "tables/jan.csv", "tables/feb.csv"]
    for name in names:
        write_text(f"results/{name}", name)
    assert not is_published(STUDY, "origin")
    edited = publish(STUDY, cached("feb", "2"))
    assert shown() == FEB
    assert [(edited / name).read_text() for name in names] == names


def test_a_run_that_died_while_publishing_leaves_nothing_behind(monkeypatch):
    def fail_at_scores(source, copy, real=shutil.copyfile):
        if source.name == "scores.csv":
            raise OSError("disk full")
        real(source, copy)

    publish(STUDY, cached("dec", "0"))
    with monkeypatch.context() as patch:
        patch.setattr(publishing.shutil, "copyfile", fail_at_scores)
        with pytest.raises(OSError, match="full"):
            publish(STUDY, cached("jan", "1"))
    assert publish(STUDY, cached("feb", "2")) is None
    assert shown() == FEB


def test_a_model_is_stale_once_its_config_or_data_differs():
    config, data = Path("config.yaml"), Path("orders.csv")
    config.write_text("folds: 4\nrepeats: 1\n")
    origin = {"configs": config_digests([config]), "data": {data.name: file_digest(data)}}
    publish(STUDY, cached("jan", "1"), origin)
    config.write_text("repeats: 1  # few\nfolds: 4\ndiagram_alpha: 0.01\n")
    assert why_stale(Path()) is None
    for text in ("folds: 4\nrepeats: 2\n", "folds: [", "- 4"):
        config.write_text(text)
        assert "config.yaml has changed" in why_stale(Path("results/model/jan"))
    config.unlink()
    data.write_text("shop\n")
    assert "orders.csv has changed" in why_stale(Path())
    data.unlink()
    assert why_stale(Path()) is None
