_LONGEST_LINE = 1400


def _safe(line: str) -> str:
    """Messages quote users' text, which may be long or hold characters that a terminal obeys."""
    if len(line) > _LONGEST_LINE:
        line = f"{line[: _LONGEST_LINE // 2]}…{line[-_LONGEST_LINE // 2 :]}"
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in line)


class BadInput(ValueError):
    """A fault in what was given, found before any work. The message names the remedy."""

    __module__ = "ringsweep"

    def __init__(self, message: object = "") -> None:
        super().__init__("\n".join(map(_safe, str(message).split("\n"))))


class RunFailure(RuntimeError):
    """A fault met while running: the audit, the disk or the device."""

    __module__ = "ringsweep"


class Stopped(RunFailure):
    """The run met its time limit or a signal. The same call carries on."""

    __module__ = "ringsweep"
