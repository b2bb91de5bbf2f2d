"""predict, with a small model saved as a study saves it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from hypper import HypperClassifier
from hypper.saved.drift import Reference
from hypper.saved.model import StudyModel
from hypper.tables.options import ReadOptions
from hypper.tables.reader import read_table

TOP = ("--top", 20, "--reasons", 2)


@pytest.fixture(scope="module")
def orders(make_orders):
    orders, random = make_orders(), np.random.default_rng(0)
    late = pd.to_timedelta(random.integers(0, 200, 400) + 150 * orders["returned"].eq("yes"), "D")
    return orders.assign(
        shop=orders["shop"].replace("web", "Café"),
        amount=(orders["amount"] / 7).round(3),
        day=pd.Timestamp("2024-01-01") + late,
    )


@pytest.fixture
def study(orders, tmp_path):
    study = tmp_path / "study"
    (study / "results/model").mkdir(parents=True)
    orders.to_csv(study / "orders.csv", index=False, date_format="%d/%m/%Y")
    (study / "config.yaml").write_text("dataset_catalogue: {orders: {path: orders.csv}}")
    table = read_table(study / "orders.csv", ReadOptions(target="returned"))
    fitted = HypperClassifier().fit(table.features, table.labels.cat.codes)
    about, reference = {"ap": 0.2, "ap_interval": [0.1, 0.3]}, Reference.of(table.features)
    model = StudyModel(fitted, table.schema, ["no", "yes"], None, 0.5, about, reference)
    model.save(study / "results/model/orders")
    return study


def as_text(**options):
    return lambda frame, path: frame.to_csv(path, index=False, date_format="%d/%m/%Y", **options)


FORMS = {
    "plain.csv": as_text(),
    "european.csv": as_text(sep=";", decimal=",", encoding="cp1252"),
    "tabs.txt": as_text(sep="\t", encoding="utf-16"),
    "new.parquet": pd.DataFrame.to_parquet,
    "new.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "new.jsonl": lambda f, path: f.to_json(path, orient="records", lines=True, date_format="iso"),
}
EXTRA = {"exported": "12/31/2024", "sizes": "38,40", "kind": "Total", "probability": "high"}


def test_a_row_scores_alike_in_any_subset_order_and_format(command, study, orders, tmp_path):
    def scores(path):
        command("predict", study, path, "--out", out := tmp_path / "scored.csv")
        return pd.read_csv(out).iloc[:, -2].to_numpy()

    expected, random = scores(study / "orders.csv"), np.random.default_rng(0)
    assert len(set(expected)) > 50
    for name, write in FORMS.items():
        for size in (1, 3, 40):
            rows = random.choice(len(orders), size)
            extra = {key: value for key, value in EXTRA.items() if random.random() < 0.5}
            frame = orders.iloc[rows].drop(columns="returned").assign(**extra)
            write(frame[random.permutation(frame.columns)], tmp_path / name)
            np.testing.assert_allclose(scores(tmp_path / name), expected[rows], rtol=1e-12)


def test_as_many_rows_out_as_in_with_cells_as_given(command, study, tmp_path):
    given = ["Shop ,tier,amount,visits,day,lot", "Café,gold,1.50,05,3/11/24,12E3", ",,,,,"]
    given.append("mall,gold,2,n/a,2024-01-01,-5%")
    (new := tmp_path / "new.csv").write_text("\n".join(given), encoding="utf-8")
    assert "on line 3" in command("predict", study, new, "--out", out := tmp_path / "o.csv")
    assert [line.rsplit(",", 2)[0] for line in out.read_text("utf-8").splitlines()] == given


@pytest.mark.parametrize(
    ("row", "flag"),
    [("mall,gold,,1,2024-01-01", "--allow-empty"), ("mall,gold,1,1,11/13/2024", "--month-first")],
)
def test_a_stop_names_the_flag_that_goes_on(command, study, tmp_path, row, flag):
    (new := tmp_path / "new.csv").write_text(f"shop,tier,amount,visits,day\n{row}\n{row}\n")
    arguments = ["predict", study, new, "--out", out := tmp_path / "o.csv"]
    assert flag in command(*arguments, status=1)
    assert not out.exists()
    assert "Wrote 2 rows" in command(*arguments, flag)


@pytest.mark.parametrize(
    ("name", "message"),
    [("orders.csv", "training file"), ("results/scores.csv", "study's own files")],
)
def test_the_study_s_files_are_kept(command, study, tmp_path, name, message):
    (study / "results/scores.csv").write_text("ap\n0.5\n")
    (new := tmp_path / "new.csv").write_bytes((study / "orders.csv").read_bytes())
    before = (study / name).read_bytes()
    for folder in (study, study / "results/model/orders"):
        error = command("predict", folder, new, "--out", study / name, "--overwrite", status=1)
        assert message in error
    assert (study / name).read_bytes() == before
    for _ in range(2):
        command("predict", study, new, "--out", study / "results/mine.csv")


def test_a_stale_model_says_so(command, study, tmp_path, monkeypatch):
    monkeypatch.setattr("hypper.study.cache.staleness.why_stale", lambda _: "The config changed.")
    output = command("predict", study, study / "orders.csv", "--out", tmp_path / "o.csv")
    assert "WARNING: The config changed." in output


def test_the_riskiest_rows_come_first_with_reasons_and_scores(command, study, orders, tmp_path):
    new = orders.assign(row=range(400), returned=orders["returned"].map({"yes": "Y", "no": " NO"}))
    new.loc[:9, "returned"] = None
    new.to_csv(path := tmp_path / "new.csv", index=False)
    command("predict", study, path, "--out", everything := tmp_path / "all.csv")
    output = command("predict", study, path, "--out", tmp_path / "top.csv", *TOP)
    scored, top = pd.read_csv(everything), pd.read_csv(tmp_path / "top.csv")
    expected = scored.sort_values("probability", ascending=False, kind="stable")[:20]
    pd.testing.assert_frame_equal(top.iloc[:, :-2], expected.reset_index(drop=True))
    assert (top["reason_1"] + top["reason_2"]).str.contains("shop = Café").sum() >= 15
    truth, flagged = scored["returned"][10:] == "Y", scored["prediction"][10:] == "yes"
    ap = average_precision_score(truth, scored["probability"][10:])
    assert f"is {ap:.3f}, against {truth.mean():.3f} for guessing. That is above" in output
    assert f"precision {truth[flagged].mean():.1%}, recall {flagged[truth].mean():.1%}" in output
    assert f"top 20, {(top['returned'] == 'Y').sum()} are 'yes'" in output
    assert "drifted" not in output


def test_drift_is_named_and_a_file_without_labels_is_not_scored(command, study, orders, tmp_path):
    orders.assign(amount=orders["amount"] * 2, returned="").to_parquet(new := tmp_path / "n.pq")
    output = command("predict", study, new, "--out", tmp_path / "o.xlsx", *TOP)
    assert "drifted from the training rows in 'amount'." in output
    assert "Scores" not in output


def test_a_reason_is_no_formula_and_is_about_the_rare_class(command, orders, tmp_path):
    X = orders[["shop", "tier"]].rename(columns={"shop": "=1+1"})
    y = np.where(orders["returned"] == "yes", "bad", "ok")
    HypperClassifier().fit(X, y).save(tmp_path / "m")
    X.to_csv(new := tmp_path / "new.csv", index=False)
    command("predict", tmp_path / "m", new, "--out", out := tmp_path / "o.csv", *TOP)
    assert pd.read_csv(out)["reason_1"].str.startswith("'=1+1 = Café").all()
