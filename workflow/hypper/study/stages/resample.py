"""The `resample` stage: samples of a fold's training rows, at every setting of a sampler."""

import time
from collections.abc import Iterator

from hypper.classifiers.bags import draw_bag
from hypper.classifiers.resampled import has_known_probabilities
from hypper.evaluation.splits import TRAIN
from hypper.study.cache.tasks import Task
from hypper.study.config.settings import PrepareSettings
from hypper.study.stages.candidates import Candidate, Prepared
from hypper.study.stages.estimators import build_encoder, build_samplers
from hypper.study.stages.parts import Part, load_parts

# A job's tasks come fold by fold, and those of one fold share its hypergraph and searches.
_current: dict[tuple[str, int], Part] = {}


def resample(task: Task) -> None:
    """Write a sampler's row numbers, weights and synthetic rows for one fold."""
    settings, fold = PrepareSettings(**task.settings), (task.inputs["folds"], task.settings["fold"])
    if fold not in _current:
        _current.clear()
        (_current[fold],) = load_parts(task, TRAIN)
    problem = settings.method.too_many_rows(len(_current[fold].codes))
    candidates = [] if problem else list(_candidates(settings, _current[fold], task.threads))
    Prepared(settings, problem, candidates).save(task.output)


def _candidates(settings: PrepareSettings, part: Part, threads: int) -> Iterator[Candidate]:
    encoder, started = build_encoder(settings, threads, part), time.process_time()
    rows = part.rows if encoder is None else part.rows.encoded(encoder)
    seconds = time.process_time() - started
    for setting in settings.method.settings():
        samplers, started = build_samplers(settings, setting, part), time.process_time()
        bags = [draw_bag(sampler, rows, settings.method.input) for sampler in samplers]
        seconds += time.process_time() - started
        yield Candidate(setting, seconds, bags, has_known_probabilities(samplers[0]))
        seconds = 0
