"""The ring, the front ends and the protocols once more, in NumPy, from their definitions."""

import numpy as np

STEP = 0.01


def frequency(branch=0, tau=3.0):
    """Ω at ω = κ = 1, by bisection on θ + Ωτ = 2πl."""
    low, high = -np.pi / 2, np.pi / 2
    for _ in range(60):
        angle = (low + high) / 2
        low, high = (
            (low, angle)
            if angle + (1 + np.sin(angle)) * tau > 2 * np.pi * branch
            else (angle, high)
        )
    return 1 + np.sin(angle)


def delayed(past, omega, times):
    """Each site's successor at its own time, from phases as [step, ..., site]."""
    sites = (np.arange(past.shape[-1]) + 1) % past.shape[-1]
    whole, part = np.divmod(np.maximum(times, 0) / STEP, 1)
    before, after = (np.moveaxis(past[whole.astype(int) + k, ..., sites], 0, -1) for k in (0, 1))
    return before + part * (after - before) + omega * np.minimum(times, 0)


def integrate(pattern, queries, time, branch=0, angles=None):
    """Times and unwrapped phases by the midpoint rule, at τ = 3. `angles` collects each θ."""
    omega = frequency(branch)
    delays = 3 - (np.roll(pattern, -1) - pattern)
    steps = round(time / STEP)
    past = np.zeros((steps + 2, *queries.shape))
    past[0] = -omega * queries
    for n in range(steps + 1):
        angle = delayed(past, omega, n * STEP - delays) - past[n]
        if angles is not None:
            angles.append(angle)
        half = past[n] + STEP / 2 * (1 + np.sin(angle))
        past[n + 1] = past[n] + STEP * (
            1 + np.sin(delayed(past, omega, (n + 0.5) * STEP - delays) - half)
        )
    return STEP * np.arange(steps + 1), past[:-1]


def order_mismatch(pattern, phases, branch=0):
    return 1 - np.abs(np.exp(1j * (phases + frequency(branch) * pattern)).mean(axis=-1))


def correlation_mismatch(pattern, phases, branch=0):
    omega = frequency(branch)
    units = np.exp(1j * (phases + omega * pattern))
    read_back = pattern - np.angle(units / units.mean(axis=-1, keepdims=True)) / omega
    return 1 - np.corrcoef(pattern, read_back)[0, 1:]


def by_area(values, parts):
    """Means over equal parts of the last axis."""
    return np.repeat(values, parts, axis=-1).reshape(*values.shape[:-1], parts, -1).mean(axis=-1)


def spectrum(samples, size=256, length=32768, bins=None, centred=True):
    samples = samples - centred * samples.mean()
    bands = by_area(np.abs(np.fft.rfft(samples, length))[: bins or length // 2], size)
    return bands / bands.max()


def mel_levels(samples, trim, bands=16, top=3800):
    frames = np.lib.stride_tricks.sliding_window_view(samples - samples.mean(), 200)[::80]
    frames = frames * np.hamming(200)
    power = np.abs(np.fft.rfft(frames, 256)) ** 2
    energy = power.sum(axis=1)
    loud = np.flatnonzero(energy >= energy.max() / 10 ** (trim / 10))
    mels = np.linspace(*(2595 * np.log10(1 + np.array([100, top]) / 700)), bands + 2)
    corners = 700 * (10 ** (mels / 2595) - 1)
    hertz = np.arange(129) * 8000 / 256
    filters = np.array([np.interp(hertz, corners[b : b + 3], [0, 1, 0]) for b in range(bands)])
    levels = filters @ power[loud[0] : loud[-1] + 1].T
    return by_area(10 * np.log10(np.maximum(levels, levels.max() / 1e6)), 8)


def standardised(rows):
    return (np.clip((rows.ravel() - rows.mean()) / rows.std(), -4, 4) + 4) / 8


def mel(samples, size=128, top=3800):
    return standardised(mel_levels(samples, 15, size // 8, top))


def cepstra(samples, size=96, top=3800):
    k = np.arange(1, size // 8 + 1)[:, None]
    cosines = np.sqrt(2 / 16) * np.cos(np.pi * k * (np.arange(16) + 0.5) / 16)
    values = np.sqrt(k) * (cosines @ mel_levels(samples, 25, top=top))
    return standardised(values - values.mean(axis=1, keepdims=True) / 2)


def credits(scores, template_labels, query_labels, pairs=False):
    """Of each query, from scores as [template, query] with NaN where two are not compared."""
    found = []
    for column, label in zip(scores.T, query_labels, strict=True):
        same = np.asarray(template_labels) == label
        if pairs:
            margins = np.subtract.outer(column[~same], column[same])
            found.append(np.nanmean((np.sign(margins.astype(float)) + 1) / 2))
        else:
            found.append(same[column == np.nanmin(column)].mean())
    return np.array(found)


def wilson(share, count):
    """The shares p at which `share` lies 1.96 deviations from p."""
    z2 = 1.959963984540054**2 / count
    return np.sort(np.roots([1 + z2, -2 * share - z2, share**2]))


def follow(history, delays, time, omega=1.0, kappa=1.0, step=STEP):
    """Unwrapped phases and θ at `time`, from history(t) as [ring, site] with a t for each site."""
    sites = np.arange(len(delays))
    steps = round(time / step)
    start = history(np.zeros(len(delays)))
    past = np.zeros((steps + 2, *start.shape))
    past[0] = start

    def angle(t, phases):
        heard = np.roll(t - delays, 1)  # by sender
        whole, part = np.divmod(np.maximum(heard, 0) / step, 1)
        before, after = (past[whole.astype(int) + k, :, sites].T for k in (0, 1))
        sent = np.where(heard > 0, before + part * (after - before), history(np.minimum(heard, 0)))
        return np.roll(sent, -1, axis=1) - phases

    for n in range(steps):
        # An Euler step first, which a delay shorter than the step then reads.
        past[n + 1] = past[n] + step * (omega + kappa * np.sin(angle(n * step, past[n])))
        half = (past[n] + past[n + 1]) / 2
        past[n + 1] = past[n] + step * (omega + kappa * np.sin(angle((n + 0.5) * step, half)))
    return past[steps], angle(steps * step, past[steps])
