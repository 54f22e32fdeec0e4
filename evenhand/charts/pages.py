"""Self-contained HTML files, which may make no network request."""

from functools import cache
from typing import TYPE_CHECKING, Any

from evenhand.core import wording

if TYPE_CHECKING:
    from jinja2 import Environment


def render(package: str, template: str, **values: Any) -> str:
    """Return one of `package`'s templates, filled in and escaped. It may extend `page.html`."""
    return _environment(package).get_template(template).render(**values)


@cache
def _environment(package: str) -> "Environment":
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
    from plotly.offline import get_plotlyjs
    from plotly.utils import PlotlyJSONEncoder

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(__package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["plotly"] = cache(get_plotlyjs)
    environment.filters |= {"number": wording.number, "count": "{:,}".format}
    environment.policies["json.dumps_kwargs"] = {"cls": PlotlyJSONEncoder}
    return environment
