"""Long requests, with their progress shown."""

import json
import struct
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

from ._engine import NEWS, engine

# True or False for a bar, None for one in a terminal or a notebook, or a function to be told the share that is done.
Progress = bool | Callable[[float], object] | None

_QUIET_S = 0.5


def attend(
    name: str, request: Mapping[str, object], progress: Progress, choose: Callable[[bytes], float] | None = None
) -> Any:
    """Makes a request, and answers the engine until it is done."""
    if progress is None:
        progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    with ExitStack() as stack:
        follow = _bar(stack) if progress is True else progress

        def listen(kind: int, body: bytes) -> bytes:
            if choose and kind != NEWS:
                return struct.pack("<d", choose(body))
            news = json.loads(body)
            if "note" in news:
                print(news["note"], file=sys.stderr)
            elif follow:
                follow(news["share"])
            return b""

        answer = engine().request(name, request, listen)
        if callable(progress):
            progress(1.0)
        return answer


def _bar(stack: ExitStack) -> Callable[[float], object]:
    from tqdm import tqdm

    bar = tqdm(total=1, delay=_QUIET_S, leave=False, miniters=0, bar_format="{l_bar}{bar}| {remaining} left")
    stack.callback(bar.close)
    return lambda share: bar.update(share - bar.n)
