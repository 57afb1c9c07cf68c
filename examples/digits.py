"""Saves scikit-learn's optical digits as PNG files, for configs/digits.toml.

The images are by E. Alpaydin and C. Kaynak, from the UCI Machine Learning Repository.
Usage: python digits.py FOLDER
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.datasets import load_digits


def split() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """The images, from 0 to 1, and the labels of each part."""
    digits = load_digits()
    parts = np.split(np.random.default_rng(0).permutation(len(digits.target)), [600, 1200])
    return {
        name: (digits.images[rows] / 16, digits.target[rows])
        for name, rows in zip(("templates", "tuning", "test"), parts, strict=True)
    }


def save(folder: Path) -> None:
    for name, (images, labels) in split().items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        for number, (image, label) in enumerate(zip(images, labels, strict=True)):
            pixels = np.rint(65535 * image).astype(np.uint16)
            Image.fromarray(pixels).save(folder / name / f"{label}_{number:03}.png")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    save(Path(sys.argv[1]))
