"""What the user asked of a figure, and what it shows where they did not say."""

from dataclasses import dataclass

from ringsweep._errors import BadInput
from ringsweep.figures.view import View

_HEADLINES = (
    "rate",
    "recovered",
    "mean_synchrony",
    "mean_mismatch",
    "share",
    "smallest_slip",
    "stable_states",
    "synchronous_states",
)


@dataclass(frozen=True)
class Request:
    x: str | None
    y: str | None
    variable: str | None

    def axes(self, view: View, count: int) -> list[str]:
        """The first `count` of: those asked for, κ and τ, and the longest."""
        asked = [name for name in (self.x, self.y) if name is not None]
        for name in asked:
            if name in view.data.coords and view.data[name].dims == ("row",) != (name,):
                raise BadInput(f"{name} is a column of the table. Fix the other columns with --at")
            if name not in view.axes:
                raise BadInput(f"{name} is not an open axis. {_open_axes(view)}")
        if len(set(asked)) < len(asked):
            raise BadInput(f"--x and --y are both {self.x}. Give two axes")
        if len(view.axes) < count:
            raise BadInput(f"This figure needs {count} of the axes. {_open_axes(view)}")
        rest = [name for name in view.axes if name not in asked]
        rest.sort(key=lambda n: (n not in ("kappa", "tau"), n != "kappa", -view.length(n)))
        return [name or rest.pop(0) for name in (self.x, self.y)[:count]]

    def cell_variable(self, view: View) -> str | None:
        """None where the most common state is to be shown."""
        if self.variable is not None:
            self.require(view, self.variable, "", over=tuple(view.axes))
            return self.variable
        for chosen, variable in {"state": "fraction", "group": "group_rate"}.items():
            if chosen in view.fixed() and variable in view.data:
                return variable
        return next((variable for variable in _HEADLINES if variable in view.data), None)

    def require(self, view: View, variable: str, needs: str, over: tuple[str, ...] = ()) -> None:
        fitting = [
            str(name)
            for name, values in view.data.data_vars.items()
            if set(over) - {"time"} <= set(values.dims) and values.dtype.kind in "fiub"
        ]
        if variable in fitting:
            return
        if self.variable is None or not fitting:
            raise BadInput(f"This figure needs {needs}")
        raise BadInput(f"--variable: this figure cannot show {variable}. Give {', '.join(fitting)}")


def _open_axes(view: View) -> str:
    return f"The result has {', '.join(view.axes) or 'none'}"
