"""The best model that hypper can make: a blend of learners on hyperedge ratings."""

from hypper.classifiers.auto.classifier import AutoClassifier

__all__ = ["AutoClassifier"]
