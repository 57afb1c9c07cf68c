"""Writes workloads/connectome.toml: a made-up graph with the traits of a brain's.

Nodes lie at random in a ball. Near ones are joined more often, weights span two decades, and a
delay is the distance, so that some are under one step.
"""

import textwrap

import numpy as np
from product import ROOT

NODES = 80
TEMPLATE = """# Made by bench/make_connectome.py. It is no measured brain.
job = "evolve"

[start]
kind = "uniform"
samples = 40_000

[output]
instances = false

[solver]
time = 25.0

[model]
omega = 1.0
kappa = 1.0
directed = false
edges = [
{}
]
"""

random = np.random.default_rng(0)
places = random.normal(size=(NODES, 3))
places *= (random.random(NODES) ** (1 / 3) / np.linalg.norm(places, axis=1))[:, None]
edges = []
for i in range(NODES):
    for j in range(i):
        distance = np.linalg.norm(places[i] - places[j])
        if random.random() < np.exp(-distance / 0.55):
            edges.append(f"[{j},{i},{random.lognormal():.2g},{2 * distance:.3g}]")
text = textwrap.fill(", ".join(edges), 100, initial_indent="  ", subsequent_indent="  ")
(ROOT / "bench/workloads/connectome.toml").write_text(TEMPLATE.format(text))
print(f"{2 * len(edges)} edges")
