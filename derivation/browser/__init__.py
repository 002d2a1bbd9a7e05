"""What the page `try/` asks of the checker. Each answer is a run of rows."""

import json
from collections.abc import Callable, Iterator

from .claims import steps
from .densities import loss
from .exercises import answer
from .rows import MARK, REFUSALS, Row, refusal

__all__ = ["MARK", "answer", "loss", "respond", "steps"]


def respond(request: str) -> Iterator[str]:
    """The rows for a request, both as JSON. Each comes as soon as it is known."""
    arguments = json.loads(request)
    tasks: dict[str, Callable[..., Iterator[Row]]] = {
        "steps": steps,
        "loss": loss,
        "answer": answer,
    }
    try:
        yield from map(json.dumps, tasks[arguments.pop("task")](**arguments))
    except REFUSALS as error:
        yield json.dumps(refusal(error, arguments["language"]))
