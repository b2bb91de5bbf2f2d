"""The tags that imbalanced-learn reads. Importing its own classes would load all its estimators."""

from dataclasses import asdict, dataclass, field

from sklearn.utils import InputTags, Tags


@dataclass
class _InputTags(InputTags):
    dataframe: bool = True


@dataclass
class _Sampling:
    sample_indices: bool = True


@dataclass
class _Tags(Tags):
    sampler_tags: _Sampling = field(default_factory=_Sampling)


def sampler_tags(tags: Tags) -> Tags:
    """Extend an estimator's tags to those of a sampler that takes DataFrames."""
    return _Tags("sampler", tags.target_tags, input_tags=_InputTags(**asdict(tags.input_tags)))
