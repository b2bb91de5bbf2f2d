"""The `hypper` command."""


def main() -> None:
    """Run the command named on the command line."""
    # Imported here, so that importing one command's module does not load all the others.
    from hypper.cli.app import run_app

    run_app()
