"""Importance undersampling: a pilot model, the cells to balance, and the sampling design."""

from hypper.samplers.importance.sampler import ImportanceUnderSampler as ImportanceUnderSampler
