"""The files that `hypper run` keeps beside a study's results. None replaces one of the user's."""

from pathlib import Path

from hypper.errors import UserError
from hypper.files import write_text
from hypper.study.cache.locations import LOGS, MANIFESTS, RESULTS, WORK, WORKFLOW
from hypper.study.run.config_file import CONFIG, LAST_FLAGS

PROFILE = "profiles/default/profile.yaml"
LOG_HEADING = "Snakemake's messages during the last `hypper run`.\n"
_LOG = Path("snakemake.log")
_SNAKEFILE = f"""\
# This study, for plain `snakemake`. Rules of your own can go at the end.
from hypper.study.cache.locations import WORKFLOW

if not workflow.configfiles:

    configfile: "{CONFIG}"


include: WORKFLOW / "Snakefile"


rule study:
    default_target: True
    input:
        rules.all.input,
"""


def check_folder(folder: Path, *files: Path | None) -> None:
    """Refuse a folder in which the study would mix with other files, or write over these."""
    if folder.is_file():
        raise UserError(f"{folder} is a file, and --out names the study's folder.")
    written = [(folder / name).resolve() for name in (RESULTS, CONFIG)]
    for file in filter(None, files):
        if any(map(file.resolve().is_relative_to, written)):
            raise UserError(f"the study would write over {file}. Move it, or choose another --out.")
    marks = (WORK, MANIFESTS, LAST_FLAGS, f"{LOGS}/publish.log")
    if any((folder / RESULTS).glob("*")) and not any((folder / mark).exists() for mark in marks):
        raise UserError(f"{folder / RESULTS} holds files of something else. Choose another --out.")


def add_snakefile() -> None:
    """Let plain `snakemake` run the study here, unless the folder has a workflow already."""
    if not any(file for place in (Path(), Path("workflow")) for file in place.glob("[Ss]nakefile")):
        if not Path(PROFILE).parent.exists():
            write_text(PROFILE, (WORKFLOW / PROFILE).read_text("utf-8"))
        write_text("Snakefile", _SNAKEFILE)


def log_file() -> Path:
    """Return `snakemake.log`, or a place among the logs if the user has a file of that name."""
    text = _LOG.read_text("utf-8", errors="replace") if _LOG.is_file() else ""
    # Release 0.1 wrote no heading, but each of its logs names a file that only it had.
    if not _LOG.exists() or text.startswith(LOG_HEADING) or f"{WORK}/published" in text:
        return _LOG
    Path(LOGS).mkdir(parents=True, exist_ok=True)
    return Path(LOGS) / _LOG
