"""From the catalogues to what a job needs to know of each method, as plain data."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

from hypper.errors import UserError
from hypper.names import BOOSTERS, CONTROL
from hypper.study.config.building import MethodSpec, Spec, canonical, settings_of
from hypper.study.config.entries import Method
from hypper.study.config.schema import Config, RepeatsRule


@dataclass(frozen=True)
class Variant:
    """One row of the result tables: a sampler at one size, or a selector at one β."""

    scenario: str
    family: str
    size: float | None
    spec: Spec | None  # None for doing nothing
    job: str

    @cached_property
    def typed(self) -> MethodSpec:
        """`spec` as the stages take it."""
        return MethodSpec.model_validate(self.spec)

    @property
    def method(self) -> str:
        """The name in the tables. Equal classes is an undersampler's plain name."""
        return f"{self.family}_{self.size:g}" if self.size else self.family


def variants(config: Config, dataset: str) -> list[Variant]:
    """List all that the config compares on a dataset."""
    found = []
    for name in config.samplers:
        entry, spec = config.sampler_catalogue[name], sampler_spec(config, name)
        sizes = config.sizes if spec and entry.sized else [None]
        found += [Variant("resampling", name, size, spec, entry.job or name) for size in sizes]
    for name in config.selectors:
        selector = config.selector_catalogue[name]
        spec = _spec(selector)
        sizes = config.betas if spec and selector.sized else [None]
        found += [Variant("selection", name, size, spec, name) for size in sizes]
    names = [(variant.scenario, variant.method) for variant in found]
    if twice := [method for scenario, method in names if names.count((scenario, method)) > 1]:
        raise UserError(f"config: two methods would both be called {twice[0]!r}; rename one.")
    scenarios = config.dataset_catalogue[dataset].scenarios
    return [variant for variant in found if variant.scenario in scenarios]


def schedule(config: Config, dataset: str) -> dict[str, list[tuple[Variant, int]]]:
    """List by classifier the variants that it judges on a dataset, each with its repeats."""
    found: dict[str, list[tuple[Variant, int]]] = {}
    compared = variants(config, dataset)
    # A classifier that runs alone does so once, whether or not the lists name `none`.
    scenarios = [each.scenario for each in compared] + config.dataset_catalogue[dataset].scenarios
    plain = [Variant(scenario, CONTROL, None, None, CONTROL) for scenario in scenarios[:1]]
    for classifier in config.classifiers:
        for variant in plain if config.classifier_catalogue[classifier].alone else compared:
            if repeats := _repeats(config, dataset, classifier, variant):
                found.setdefault(classifier, []).append((variant, repeats))
    return found


def sampler_spec(config: Config, name: str) -> Spec | None:
    """Describe a sampler of the catalogue."""
    entry = config.sampler_catalogue[name]
    spec, draws = _spec(entry), entry.draws
    if isinstance(draws, str):
        draws = len(settings_of(_spec(config.sampler_catalogue[draws]) or {}))
    encoder = {"encoder": entry.encoder.model_dump()} if entry.encoder else {}
    return spec and {**spec, "draws": draws, "bags": entry.bags, **encoder}


def classifier_spec(config: Config, name: str) -> Spec:
    """Describe a classifier of the catalogue."""
    spec = _spec(config.classifier_catalogue[name])
    assert spec is not None
    return spec


def _repeats(config: Config, dataset: str, classifier: str, variant: Variant) -> int:
    rules = [rule for rule in config.repeats_for if _applies(rule, dataset, classifier, variant)]
    repeats = rules[-1].repeats if rules else config.repeats
    return min(repeats, 1) if config.dataset_catalogue[dataset].time else repeats


def _applies(rule: RepeatsRule, dataset: str, classifier: str, variant: Variant) -> bool:
    own, other = rule.samplers, rule.selectors
    if variant.scenario == "selection":
        own, other = other, own
    limits: list[tuple[object, Container | None]] = [
        (dataset, rule.datasets),
        (classifier, rule.classifiers),
        (variant.family, own if other is None else own or []),
        (variant.size, rule.sizes),
    ]
    return all(listed is None or value in listed for value, listed in limits)


def _spec(entry: Method) -> Spec | None:
    if entry.estimator is None:
        return None
    own = entry.estimator.startswith(("hypper.", "hypper:")) or entry.estimator in BOOSTERS
    # Sorted, so that writing a grid in another order changes no digest.
    grids = [{key: sorted(grid[key], key=canonical) for key in grid} for grid in entry.grid]
    return {
        "estimator": entry.estimator,
        "params": entry.params,
        "grid": sorted(grids, key=canonical),
        "input": entry.input or ("table" if own else "numbers"),
        "max_rows": entry.max_rows,
    }
