import pandas as pd

from hypper.report.results import Results


def test_saving_loses_nothing(study, tmp_path):
    results = study(datasets=["NA", "007", "7", "顧客"], n_folds=2)
    results.save(tmp_path)
    loaded = Results.load(tmp_path)
    pd.testing.assert_frame_equal(loaded.scores, results.scores, check_exact=True)
    pd.testing.assert_frame_equal(loaded.curves, results.curves, check_exact=True)
    assert (loaded.datasets, loaded.about) == (results.datasets, results.about)
