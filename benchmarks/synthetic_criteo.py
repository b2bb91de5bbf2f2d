"""Write a synthetic archive in the format of Criteo's sponsored search log, and time reading it.

    python benchmarks/synthetic_criteo.py write FOLDER [--rows N]
    python benchmarks/synthetic_criteo.py read FOLDER [--dataset criteo_full]

The folder then serves as a `mirror`. Only the format is Criteo's: the values, their numbers and
their link to the label are made up, so scores on this file say nothing about the real data.
"""

import argparse
import resource
import tarfile
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import yaml

from hypper.files import atomic
from hypper.tables.reader import read_table
from hypper.tables.sources import Dataset

CATALOGUE = Path(__file__).parents[1] / "resources" / "datasets.yaml"
BATCH_ROWS = 250_000
# Column -> possible values, share of missing cells, and strength of its link to the label.
HASHED = {
    "product_age_group": (12, 0.75, 0.2),
    "device_type": (4, 0.0, 0.4),
    "audience_id": (20_000, 0.7, 0.3),
    "product_gender": (18, 0.75, 0.1),
    "product_brand": (60_000, 0.55, 0.4),
    "product_category_1": (22, 0.4, 0.3),
    "product_category_2": (180, 0.4, 0.3),
    "product_category_3": (1_100, 0.5, 0.2),
    "product_category_4": (1_600, 0.7, 0.1),
    "product_category_5": (800, 0.92, 0.0),
    "product_category_6": (150, 0.98, 0.0),
    "product_category_7": (8, 0.999, 0.0),
    "product_country": (25, 0.2, 0.2),
    "product_id": (2_000_000, 0.2, 0.3),
    "product_title": (1_000_000, 0.4, 0.0),
    "partner_id": (320, 0.0, 0.6),
    "user_id": (10**12, 0.0, 0.0),
}
SALE_RATE = 0.11
_HEX = np.frombuffer(bytes(range(256)).hex().upper().encode(), dtype=np.uint16)


def catalogue_entry(name: str) -> Dataset:
    """Look a dataset up in the catalogue."""
    return Dataset(**yaml.safe_load(CATALOGUE.read_text(encoding="utf-8"))[name])


def scramble(ids: np.ndarray, salt: int) -> np.ndarray:
    """Map each id to 64 bits that look random and are the same in every batch."""
    bits = (ids.astype(np.uint64) + np.uint64(salt << 48)) * np.uint64(0x9E3779B97F4A7C15)
    return (bits ^ (bits >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)


def hashes(ids: np.ndarray, salt: int) -> pa.Array:
    """Spell each id as 32 hexadecimal digits."""
    bits = np.column_stack([scramble(ids, salt), scramble(ids, salt + 100)])
    digits = pa.py_buffer(_HEX[bits.view(np.uint8)])
    return pa.Array.from_buffers(pa.binary(32), len(ids), [None, digits]).cast(pa.string())


def batch(rows: int, random: np.random.Generator) -> dict[str, pa.Array]:
    """Draw rows whose values follow Zipf's law: a few are common and most are rare."""
    columns, log_odds = {}, random.logistic(size=rows)
    for salt, (name, (levels, missing, strength)) in enumerate(HASHED.items(), 1):
        ids = ((levels + 1) ** random.random(rows)).astype(np.int64)
        absent = random.random(rows) < missing
        columns[name] = pc.if_else(absent, "-1", hashes(ids, salt))
        log_odds += strength * ~absent * (scramble(ids, salt + 200) / 2.0**62 - 2)
    sale = log_odds > np.quantile(log_odds, 1 - SALE_RATE)
    price = np.round(random.lognormal(4, 1, rows), 2)
    clicks = (20_000 ** random.random(rows)).astype(int) - 1
    numbers = {
        "Sale": sale.astype(int),
        "SalesAmountInEuro": np.where(sale, price, -1),
        "time_delay_for_conversion": np.where(sale, random.integers(30 * 86_400, size=rows), -1),
        "click_timestamp": 1_596_000_000 + random.integers(90 * 86_400, size=rows),
        "nb_clicks_1week": np.where(random.random(rows) < 0.4, -1, clicks),
        "product_price": np.where(sale, price, 0),
    }
    return columns | {name: pa.array(values) for name, values in numbers.items()}


def write_archive(folder: Path, rows: int, seed: int = 0) -> Path:
    """Write the archive under the name that the catalogue looks for."""
    entry, random = catalogue_entry("criteo"), np.random.default_rng(seed)
    path = entry.locate(None, folder)
    style = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
    # A tar member starts with its size, so the text goes to a file first.
    with atomic(path) as partial, tempfile.TemporaryFile(dir=folder) as text:
        for start in range(0, rows, BATCH_ROWS):
            columns = batch(min(BATCH_ROWS, rows - start), random)
            pyarrow.csv.write_csv(pa.table(columns).select(entry.columns), text, style)
        member = tarfile.TarInfo(entry.member)
        member.size = text.tell()
        text.seek(0)
        with tarfile.open(partial, "w:gz", compresslevel=1, copybufsize=1 << 20) as archive:
            archive.addfile(member, text)
    return path


def time_reading(folder: Path, name: str) -> None:
    """Print the CPU time of reading a catalogue entry, and this process's peak memory."""
    entry, start = catalogue_entry(name), time.process_time()
    table = read_table(entry.locate(None, folder), entry)
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    rows, features = table.features.shape
    most = max(len(column.levels) for column in table.schema.columns)
    print(f"{name}: {rows:,} rows, {features} features, up to {most:,} values in one")
    print(f"{(table.labels == table.positive).mean():.1%} positive")
    print(f"{seconds:.1f} CPU s, peak {peak:.2f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("action", choices=["write", "read"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rows", type=int, default=catalogue_entry("criteo_full").rows)
    parser.add_argument("--dataset", choices=["criteo", "criteo_full"], default="criteo")
    arguments = parser.parse_args()
    if arguments.action == "write":
        print(write_archive(arguments.folder, arguments.rows))
    else:
        time_reading(arguments.folder, arguments.dataset)


if __name__ == "__main__":
    main()
