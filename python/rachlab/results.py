"""Results as data frames, as text, and in a notebook."""

from __future__ import annotations

import html
import io
import json
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ._engine import engine

# pandas is slow to import, and a process that only steps environments has no need of it.
if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]

_TEXT_COLUMNS = ["case", "scheme", "metric", "versus", "reason"]
_NUMBER_COLUMNS = ["mean", "low", "high", "difference", "difference_low", "difference_high"]
# The apostrophe by which results.csv keeps a spreadsheet from running a label such as "-3 dB".
_FORMULA_GUARD = r"^'(?=[-=+@\t\r])"


def _cells(values: Row) -> Row:
    """Lists and groups as JSON, which a frame can group by."""
    return {
        path: json.dumps(value, separators=(",", ":"), ensure_ascii=False) if isinstance(value, list | dict) else value
        for path, value in values.items()
    }


def _place(row: Row) -> Row:
    return {**_cells(row["point"]), "scheme": row["scheme"]}


def _estimates(row: Row) -> Row:
    return {
        name + suffix: np.nan if estimate[end] is None else estimate[end]
        for name, estimate in row["metrics"].items()
        for end, suffix in (("mean", ""), ("low", "_low"), ("high", "_high"))
    }


@dataclass(repr=False)
class _Shown:
    # What the command prints with --json, and without.
    data: dict[str, Any]
    text: str

    @property
    def rows(self) -> list[Row]:
        """One for each point and scheme, as `--json` gives them."""
        rows: list[Row] = self.data["rows"]
        return rows

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.text)}</pre>"


@dataclass(repr=False)
class Result(_Shown):
    """What `run` and `score` give."""

    csv: str

    def to_frame(self) -> pd.DataFrame:
        """results.csv: a line for each point, scheme and metric. `meets` is NA where it is too close to call."""
        import pandas as pd

        types: dict[Any, Any] = {**dict.fromkeys(_TEXT_COLUMNS, str), **dict.fromkeys(_NUMBER_COLUMNS, float)}
        frame = pd.read_csv(
            io.StringIO(self.csv),
            dtype={**types, "meets": "boolean"},
            keep_default_na=False,
            na_values=[""],
            float_precision="round_trip",
            low_memory=False,
        )
        return frame.replace(_FORMULA_GUARD, "", regex=True) if "'" in self.csv else frame

    def curves(self) -> pd.DataFrame:
        """A line for each point, scheme, `curve` and `x`, with its `y`."""
        import pandas as pd

        found = [(row, *named) for row in self.rows for named in row.get("curves", {}).items()]
        places = pd.DataFrame(
            [{**_place(row), "curve": name} for row, name, _ in found], columns=[*_place(self.rows[0]), "curve"]
        )
        frame = places.loc[places.index.repeat([len(curve["x"]) for *_, curve in found])].reset_index(drop=True)
        for axis in "xy":
            frame[axis] = np.array([value for *_, curve in found for value in curve[axis]], float)
        return frame

    def figures(self) -> dict[str, str]:
        """The figures of the report, as SVG by name."""
        return dict(self._drawn["figures"])

    @cached_property
    def _drawn(self) -> Any:
        return engine().request("draw", {"result": self.data})

    def _repr_html_(self) -> str:
        return f"<div>{self._drawn['table']}{''.join(self.figures().values())}</div>"


class CapacityResult(_Shown):
    """What `capacity` gives."""

    def to_frame(self) -> pd.DataFrame:
        """A line for each point and scheme. The metrics are those `at` the capacity, or at the nearest value."""
        import pandas as pd

        names = ("capacity", "status", "at", "replications")
        lines = [{**_place(row), **{name: row[name] for name in names}, **_estimates(row)} for row in self.rows]
        return pd.DataFrame(lines).astype({"capacity": float})


class TuneResult(_Shown):
    """What `tune` gives."""

    def to_frame(self) -> pd.DataFrame:
        """A line for each point and scheme, with the best setting or, where `status` is "none", the nearest."""
        import pandas as pd

        def line(row: Row) -> Row:
            setting = _cells(row["values"] or row.get("nearest", {}))
            return {**_place(row), "status": row["status"], **setting, "replications": row["replications"]}

        return pd.DataFrame([{**line(row), **_estimates(row)} for row in self.rows])
