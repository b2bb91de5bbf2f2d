"""The catalogue, and downloads from a server of our own on loopback."""

import gc
import gzip
import hashlib
import runpy
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pooch
import pytest
import yaml
from pydantic import ValidationError

from hypper.errors import UserError
from hypper.tables.options import ReadOptions
from hypper.tables.reader import read_table
from hypper.tables.sources import RETRIES, Dataset, fetch

ROOT = Path(__file__).parents[2]
ENTRIES = yaml.safe_load((ROOT / "resources" / "datasets.yaml").read_text(encoding="utf-8"))
CATALOGUE = {name: Dataset(**fields) for name, fields in ENTRIES.items()}
CONTENT = b"x,y\n1,0\n2,1\n"
# The positive rows that each publisher states.
POSITIVES = {
    **{"german": 300, "banking": 5289, "hr": 4777, "breast_cancer": 85, "amazon": 1897},
    **{"adult": 7841, "german_uci": 300, "car_good": 69, "car_vgood": 65, "fars": 8674},
    "netflix": 334,
}


# pooch leaves a refused response's socket to the garbage collector.
pytestmark = pytest.mark.filterwarnings("ignore:unclosed <socket:ResourceWarning")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        reply = self.server.replies.pop(0)
        self.send_response(503 if reply == "busy" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"cut": CONTENT[:5], "corrupt": CONTENT[::-1]}.get(reply, CONTENT))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(pooch.core.time, "sleep", lambda seconds: None)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies = []
        server.dataset = Dataset(
            url=f"http://127.0.0.1:{server.server_port}/data/t.csv",
            sha256=hashlib.sha256(CONTENT).hexdigest(),
            target="y",
        )
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield server
        server.shutdown()
        thread.join()
    gc.collect()


def test_download_retries_and_is_kept(server, tmp_path):
    server.replies = ["busy", "corrupt", "good", "unasked"]
    expected = server.dataset.locate(None, tmp_path / "new")
    for _ in range(2):
        assert fetch(server.dataset, None, tmp_path / "new") == expected
    assert (expected.read_bytes(), server.replies) == (CONTENT, ["unasked"])


@pytest.mark.parametrize("fault", ["busy", "cut", "corrupt"])
def test_failed_download_says_what_to_do_and_leaves_nothing(server, tmp_path, fault):
    server.replies = [fault] * (RETRIES + 1)
    with pytest.raises(UserError) as error:
        fetch(server.dataset, None, tmp_path)
    assert server.dataset.url in str(error.value)
    assert str(tmp_path / "t.csv") in str(error.value)
    assert not list(tmp_path.iterdir())


def test_cut_download_is_refused_without_a_checksum(server, tmp_path):
    server.replies = ["cut"] * (RETRIES + 1)
    with pytest.raises(UserError, match="could not download"):
        fetch(server.dataset.model_copy(update={"sha256": None}), None, tmp_path)
    assert not list(tmp_path.iterdir())


def test_mirror_comes_first_and_is_checked(server, tmp_path):
    server.replies = ["unasked"]
    (tmp_path / "t.csv").write_bytes(CONTENT)
    assert fetch(server.dataset, tmp_path, tmp_path / "downloads") == tmp_path / "t.csv"
    (tmp_path / "t.csv").write_bytes(b"other")
    with pytest.raises(UserError, match="checksum"):
        fetch(server.dataset, tmp_path, tmp_path / "downloads")
    assert server.replies == ["unasked"]


@pytest.mark.parametrize(("name", "old"), [("adult", "adult"), ("amazon", "amazon_access")])
def test_a_mirror_with_only_the_gzipped_copy_is_told_how_to_unpack_it(tmp_path, name, old):
    mirror = tmp_path / "my mirror"
    mirror.mkdir()
    (mirror / f"{old}.csv.gz").write_bytes(gzip.compress(CONTENT))
    with pytest.raises(UserError, match="gunzip") as error:
        CATALOGUE[name].locate(mirror, tmp_path)
    subprocess.run(str(error.value).split("`")[1], shell=True, check=True)
    assert CATALOGUE[name].locate(mirror, tmp_path).read_bytes() == CONTENT


def test_the_docs_give_each_entry_with_its_credit_and_licence():
    lines = (ROOT / "docs/datasets.md").read_text(encoding="utf-8").splitlines()
    for name, entry in CATALOGUE.items():
        [line] = [line for line in lines if line.startswith(f"| `{name}` |")]
        assert line.endswith(f"| {entry.credit} | {entry.licence} |")


def test_file_without_an_address_has_to_be_put_by_hand(tmp_path):
    with pytest.raises(UserError, match=r"t\.csv does not exist.*mirror"):
        fetch(Dataset(file="t.csv", target="y"), None, tmp_path)


@pytest.mark.parametrize("fields", [{}, {"path": "a", "package": "b/c"}, {"path": "a", "rws": 1}])
def test_invalid_entries(fields):
    with pytest.raises(ValidationError):
        Dataset(target="y", **fields)


def test_reading_holds_only_what_decides_the_table():
    one = Dataset(path="a", target="y", title="One", drop=["x"])
    assert one.reading() == Dataset(path="b", target="y", drop=["x"], rows=5).reading()
    assert ReadOptions(**one.reading()) == ReadOptions(target="y", drop=["x"])


@pytest.mark.parametrize("name", [name for name in CATALOGUE if "criteo" not in name])
def test_catalogue_entry_reads_as_stated(name, request, tmp_path):
    entry = CATALOGUE[name]
    mirror = None if entry.package else request.getfixturevalue("shared") / "datasets"
    assert entry.locate(mirror, tmp_path).exists(), "this test must not download"
    table = read_table(fetch(entry, mirror, tmp_path), entry)
    assert table.features.shape == (entry.rows, entry.features)
    assert table.positive == entry.positive
    if name in POSITIVES:
        assert (table.labels == table.positive).sum() == POSITIVES[name]


def test_criteo_entries_read_an_archive_in_its_format(tmp_path):
    write_archive = runpy.run_path(str(ROOT / "benchmarks/synthetic_criteo.py"))["write_archive"]
    path = write_archive(tmp_path, rows=3000)
    tenth, full = (read_table(path, CATALOGUE[name]) for name in ("criteo", "criteo_full"))
    assert (len(tenth.labels), full.features.shape) == (300, (3000, 16))
    assert (tenth.labels == "1").sum() * 10 == (full.labels == "1").sum() == 330
    assert full.features["nb_clicks_1week"].min() == 0
    assert "-1" not in full.features["product_brand"].cat.categories
