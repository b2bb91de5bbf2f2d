import hashlib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest


@pytest.fixture
def served(new_folder):
    """A folder for a run, and the loopback address of its orders.csv."""
    folder = new_folder()
    handler = partial(SimpleHTTPRequestHandler, directory=folder.path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}/orders.csv"
        server.shutdown()


def test_the_download_rule_checks_what_it_gets(served, small_study):
    folder, url = served

    def study(sha256):
        entry = {"url": url, "sha256": sha256, "target": "returned"}
        return small_study(dataset_catalogue={"orders": entry})

    corrupt = folder.call(study("0" * 64), "--until", "preprocess")
    message = corrupt.stdout.partition("Error: download orders.csv failed:")[2]
    assert url in message
    assert "resources/downloads/orders.csv" in message
    assert list(folder.path.glob("resources/downloads/*")) == []

    right = study(hashlib.sha256((folder.path / "orders.csv").read_bytes()).hexdigest())
    assert folder.run(right, "--until", "preprocess") == {"download": 1, "preprocess": 1}
    mirrored = folder.run(right | {"mirror": "."}, "--dry-run")
    assert (mirrored["download"], mirrored["preprocess"]) == (0, 0)

    (folder.path / "orders.csv").unlink()
    assert folder.call(right, "--forcerun", "download", "--until", "download").returncode
    assert (folder.path / "resources/downloads/orders.csv").is_file()


def test_no_fit_starts_before_all_data_is_there(served, small_study):
    folder, url = served
    config = small_study(datasets=["orders", "gone"])
    config["dataset_catalogue"]["gone"] = {"url": f"{url}.gone", "target": "returned"}
    assert "Error: download orders.csv.gone failed" in folder.call(config).stdout
    assert any(folder.path.glob("results/work/folds/orders/*.zip"))
    assert not folder.fits()
