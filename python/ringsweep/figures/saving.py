"""A figure is written whole or not at all, and never over what it was drawn from."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from matplotlib.figure import Figure

from ringsweep._errors import BadInput

_FORMATS = (".png", ".pdf", ".svg")


def check(output: str | os.PathLike[str], inputs: Iterable[Path] = ()) -> Path:
    path = Path(output).expanduser()
    if path.suffix.lower() not in _FORMATS:
        raise BadInput(f"-o: {output} must end in {', '.join(_FORMATS)}")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise BadInput(f"-o: {output} is the result, or an input of its sweep. Choose another name")
    return path


def save(figure: Figure, path: Path) -> None:
    target = path.resolve()  # through links, so that the file they point to is replaced
    unfinished = target.with_name(f"{target.name}.unfinished-{secrets.token_hex(4)}")
    try:
        with unfinished.open("xb") as file:
            figure.savefig(file, format=path.suffix[1:], bbox_inches="tight", pad_inches=0.04)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        unfinished.unlink(missing_ok=True)
