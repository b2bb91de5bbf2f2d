import numpy as np
from sklearn.utils.class_weight import compute_sample_weight

from hypper import ClassWeighter, MixedRandomOverSampler, MixedRandomUnderSampler
from hypper.samplers.base import Training

Y = np.repeat([0, 1], [10, 3])
X = np.arange(13)[:, None]


def mean_copies(kind):
    training = Training.of(X, Y)
    draws = [kind(random_state=seed).draw(training).rows for seed in range(400)]
    return np.bincount(np.concatenate(draws)) / len(draws), draws


def test_undersampling_gives_each_majority_row_the_same_chance():
    copies, draws = mean_copies(MixedRandomUnderSampler)
    np.testing.assert_allclose(copies, np.where(Y, 1, 0.3), atol=0.08)
    assert all(len(set(rows)) == len(rows) == 6 for rows in draws)


def test_oversampling_keeps_every_row_and_copies_the_minority_evenly():
    copies, draws = mean_copies(MixedRandomOverSampler)
    np.testing.assert_allclose(copies, np.where(Y, 10 / 3, 1), atol=0.2)
    assert all(set(rows) == set(range(13)) for rows in draws)


def test_class_weights_are_scikit_learns(mixed):
    weights = ClassWeighter().fit(*mixed).sample_weight_
    np.testing.assert_allclose(weights, compute_sample_weight("balanced", mixed[1]))


def test_class_weights_follow_a_ratio():
    mass = np.bincount(Y, ClassWeighter(sampling_strategy=0.5).fit(X, Y).sample_weight_)
    np.testing.assert_allclose(mass, [13 * 2 / 3, 13 / 3])
