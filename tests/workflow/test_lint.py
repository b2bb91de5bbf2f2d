import re


def test_snakemakes_linter_asks_for_nothing_but_conda(new_folder):
    """No rule names a conda environment: the digests hold the versions that plan the run."""
    titles = re.findall(r"^ +\* (.*):$", new_folder().call(None, "--lint").stdout, re.M)
    assert set(titles) == {"Specify a conda environment or container for each rule."}
