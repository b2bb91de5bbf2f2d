import numpy as np

from hypper.classifiers.odds import average_bags, restore_odds


def test_restore_odds_on_paper():
    # Odds of 1 and 3 in a sample that keeps a ninth of the majority are odds of 1/9 and 1/3.
    proba = restore_odds([[0.5, 0.5], [0.25, 0.75]], [10, 10], [90, 10])
    np.testing.assert_allclose(proba, [[0.9, 0.1], [0.75, 0.25]])


def test_restore_odds_recovers_the_posterior_of_three_classes():
    joint = np.random.default_rng(0).random((6, 3))
    sample = joint * [0.1, 1, 7]
    restored = restore_odds(sample / sample.sum(1, keepdims=True), sample.sum(0), joint.sum(0))
    np.testing.assert_allclose(restored, joint / joint.sum(1, keepdims=True))


def test_a_class_missing_from_the_sample_gets_nothing():
    np.testing.assert_allclose(
        restore_odds([[0.5, 0.5, 0]], [1, 1, 0], [3, 1, 1]), [[0.75, 0.25, 0]]
    )


def test_bags_are_averaged_as_probabilities():
    np.testing.assert_allclose(average_bags([[[0.9, 0.1]], [[0.5, 0.5]]]), [[0.7, 0.3]])
