import numpy as np
import pandas as pd

from hypper import SCUT


def test_every_class_ends_at_the_mean_size(mixed):
    scut = SCUT(random_state=0)
    _, y = scut.fit_resample(*mixed)
    assert y.value_counts().tolist() == [80, 80, 80]
    assert len(scut.sample_indices_) == len(set(scut.sample_indices_)) == 80 + 60 + 30


def test_clusters_give_equal_shares_and_a_small_one_gives_all():
    group = np.repeat([0, 1, 2, 3], [300, 90, 10, 20])
    noise = np.random.default_rng(0).normal(size=len(group))
    X = pd.DataFrame({"place": 50 * group + noise, "name": np.array(list("abcd"))[group]})
    scut = SCUT(n_clusters=3, sampling_strategy={False: 110}, random_state=0).fit(X, group == 3)
    assert np.bincount(group[scut.sample_indices_]).tolist() == [50, 50, 10, 20]
