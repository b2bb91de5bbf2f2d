"""Samplers by their names in the catalogue, for use outside a study."""

from typing import Any

from hypper.errors import UserError, unknown
from hypper.study.config.building import MethodSpec
from hypper.study.config.schema import load_config
from hypper.study.config.variants import sampler_spec


def default_sampler(name: str, seed: int | None) -> Any:
    """Build one of hypper's own samplers by its name in the catalogue, untuned."""
    config = load_config({})
    specs = {key: sampler_spec(config, key) for key in config.sampler_catalogue}
    single = {
        key: spec
        for key, spec in specs.items()
        if spec and spec["input"] == "table" and spec["bags"] == spec["draws"] == 1
        if "encoder" not in spec
    }
    if name not in single:
        raise UserError(unknown("method", name, single))
    return MethodSpec(**single[name]).build({}, seed)
