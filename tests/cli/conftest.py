import pytest

from hypper.cli.app import run_app


@pytest.fixture
def command(capsys):
    """Run the command, and return what it printed, or its error if `status` is not 0."""

    def command(*arguments, status=0):
        with pytest.raises(SystemExit) as end:
            run_app(list(map(str, arguments)))
        output = capsys.readouterr()
        assert end.value.code == status, output.err
        return output.err if status else output.out

    return command
