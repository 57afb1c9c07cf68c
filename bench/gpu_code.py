"""What nvcc makes of the kernels for sm_80 and sm_90. Nothing here runs on a GPU.

Exits with 1 if a kernel of ours spills or uses local memory. With cuobjdump and nvdisasm on the
PATH, it also counts the instructions in the loops of the kernel that runs evolve-32.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from product import ROOT

FLAGS = ["-cubin", "-O3", "-std=c++20", "-fmad=false", "--default-stream=per-thread", "-Xptxas=-v"]
FOLDERS = (".", "include", "kernels/cuda/nvidia")
KERNEL = re.compile(
    r"(Evolve|Settle)Kernel\w*?RingI([fd])L\w*?LayoutE(\d)E\w*?LinesE(\d)ELb(\d)EE(?:ELb(\d))?"
)
NETWORK = re.compile(r"NetworkKernelI([fd])\w*?Network(Settle|Evolve)r(\w*?Lb1)?")
LABELS = re.compile(r"(Screen|Finish|Tally|Window)KernelI([fd])(Lb1)?")
SINES_IN_A_STEP = 4


def name_of(symbol: str) -> str | None:
    if found := NETWORK.search(symbol):
        real = "single" if found[1] == "f" else "double"
        return f"network, {found[2].lower()}, {real}{', window' * bool(found[3])}"
    if found := LABELS.search(symbol):
        real = "single" if found[2] == "f" else "double"
        return f"{found[1].lower()}, {real}{', curved' * bool(found[3])}"
    if not (found := KERNEL.search(symbol)):
        return None
    task, real, layout, lines, curved, crossings = found.groups()
    return (
        f"{task.lower()}, {'single' if real == 'f' else 'double'}, "
        f"{('warp', 'block', 'wide')[int(layout)]}, {('shared', 'global', 'either')[int(lines)]}"
        f"{', curved' * (curved == '1')}{', crossings' * (crossings == '1')}"
    )


def loops(listing: str) -> list[float]:
    """Instructions in one step of each innermost loop that takes steps."""
    code = [(int(at, 16), text) for at, text in re.findall(r"/\*(\w{4,5})\*/\s+(.*?);", listing)]
    spans = [
        (int(jump[1], 16), at)
        for at, text in code
        if (jump := re.search(r"BRA.* 0x(\w+)", text)) and int(jump[1], 16) < at
    ]
    counts = []
    for first, last in spans:
        body = [text for at, text in code if first <= at <= last]
        sines = sum("MUFU.SIN" in text for text in body)
        if sines >= SINES_IN_A_STEP and not any(first <= a and b < last for a, b in spans):
            counts.append(len(body) * SINES_IN_A_STEP / sines)
    return counts


def inspect(architecture: str) -> tuple[list[str], bool]:
    with tempfile.TemporaryDirectory() as folder:
        cubin = Path(folder) / "kernels.cubin"
        includes = [f"-I{ROOT / name}" for name in FOLDERS]
        source = ROOT / "kernels/cuda/cuda_backend.cu"
        command = [
            "nvcc",
            *FLAGS,
            f"-arch={architecture}",
            *includes,
            str(source),
            "-o",
            str(cubin),
        ]
        log = subprocess.run(command, check=True, capture_output=True, text=True).stderr
        listing = ""
        if shutil.which("cuobjdump"):
            listing = subprocess.check_output(["cuobjdump", "-sass", cubin], text=True)

    usage = r"properties for (\w+)\s+(\d+) bytes stack frame, (\d+) bytes spill[^U]*Used (\d+) reg"
    ours = [
        (name, int(stack) + int(spills), int(registers))
        for symbol, stack, spills, registers in re.findall(usage, log)
        if (name := name_of(symbol))
    ]
    lines = sorted(
        f"{architecture} {name:<50}{registers:4} registers, {local} bytes local"
        for name, local, registers in ours
    )
    for function in listing.split("Function : ")[1:]:
        if name_of(function.split()[0]) == "evolve, single, warp, shared":
            total = len(re.findall(r"/\*\w{4,5}\*/", function))
            lines.append(f"{architecture} evolve-32: {loops(function)} a step, {total} in all")
    return lines, bool(ours) and all(local == 0 for _, local, _ in ours)


if __name__ == "__main__":
    with ThreadPoolExecutor() as pool:
        reports = list(pool.map(inspect, ["sm_80", "sm_90"]))
    print(*(line for lines, _ in reports for line in lines), sep="\n")
    sys.exit(0 if all(clean for _, clean in reports) else "A kernel uses local memory")
