"""The Jinja settings that every page is written with."""

import jinja2


def template(package: str, name: str) -> jinja2.Template:
    """Load a package's template. A missing value is an error, and text in HTML is escaped."""
    return jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    ).get_template(name)
