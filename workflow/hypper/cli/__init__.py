"""The `hypper` command."""

import gc


def main() -> None:
    """Run the command named on the command line."""
    # Imports make many objects and no garbage; scanning them is a tenth of a short command's time.
    gc.set_threshold(50_000)
    # Imported here, so that importing one command's module does not load all the others.
    from hypper.cli.app import run_app

    try:
        run_app()
    finally:
        gc.freeze()  # Spares the interpreter's last scans at exit.
