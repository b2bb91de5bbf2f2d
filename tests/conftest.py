import os
from pathlib import Path

import pytest

# Tests run side by side, one to a core.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")


@pytest.fixture(scope="session")
def shared():
    """The folder of public datasets and reference values, which is not part of the project."""
    folder = os.environ.get("HYPPER_SHARED")
    if not folder or not Path(folder).is_dir():
        pytest.skip("HYPPER_SHARED is not set")
    return Path(folder).resolve()
