"""Where the workflow's own files are, and where a run puts its files."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[2]
# A wheel carries the workflow inside the package; a checkout has it around the package.
WORKFLOW = _PACKAGE / "pipeline" if (_PACKAGE / "pipeline").is_dir() else _PACKAGE.parents[1]
SCRIPTS = WORKFLOW / "workflow/scripts"

# Relative to the folder of the run, so that the folder can move.
RESULTS = "results"
WORK = f"{RESULTS}/work"
LOGS = f"{RESULTS}/logs"
MANIFESTS = f"{RESULTS}/.published"
EDITED = f"{RESULTS}/edited"
LOCK = f"{WORK}/.lock"
DOWNLOADS = "resources/downloads"
# Where the `aggregate` stage keeps its data for the later ones. Dot names are not published.
SAVED = ".results"
