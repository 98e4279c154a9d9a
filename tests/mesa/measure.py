"""Measures what the optimiser gains: tokens beside ANGLE's, time to compile in Mesa, and loops split.

usage: measure.py ESSL ANGLE_PEER FILE.jsonl[.xz]... [--sample N]
"""

import argparse
import re
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from driver import Rejected, gl, link, use_context_for
from link import Program, read

TOKEN = re.compile(r"[\d.]+(?:e[+-]?\d+)?u?|\w+|[-+*/%<>=!&|^]=|&&|\|\||\+\+|--|<<|>>|\S")
WAYS = {"plain": [], "optimised": ["--optimize"]}


def run(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False)


def measure(essl: str, angle: str, program: Program, folder: Path) -> Counter[str]:
    """Nothing is counted for a program that ANGLE or Mesa refuses."""
    paths = [str(folder / "a.vert"), str(folder / "a.frag")]
    for path, source in zip(paths, (program.vertex, program.fragment), strict=True):
        Path(path).write_text(source)
    theirs = run("env", "SHOW=1", angle, "translate", program.spec, *paths).stdout
    code = re.sub(r"(?m)^(valid |WARNING: ).*", "", theirs)
    counts = Counter({"programs": 1, "tokens of ANGLE": len(TOKEN.findall(code))})
    translate = [essl, "translate", "--strict", "--spec", program.spec, "--extensions", program.extensions]
    # The second to be compiled finds warm caches, so they take turns.
    for way, flags in sorted(WAYS.items(), reverse=len(program.fragment) % 2 == 0):
        vertex, fragment = (run(*translate, *flags, path).stdout for path in paths)
        counts[f"tokens, {way}"] = len(TOKEN.findall(vertex + fragment))
        start = time.process_time_ns()
        try:
            gl("DeleteProgram", link(vertex, fragment))
        except Rejected:
            return Counter()
        counts[f"microseconds in Mesa, {way}"] = (time.process_time_ns() - start) // 1000
    report = run(*translate, "--split-loops", "0", "--report", *paths).stderr
    counts.update({"loops": report.count(" a loop "), "loops split": report.count("split a loop")})
    return Counter() if re.search(r"(?m)^invalid ", theirs) else counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("essl")
    parser.add_argument("angle")
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--sample", type=int)
    options = parser.parse_args()
    programs = [program for path in options.files for program in read(path)]
    use_context_for("essl")
    total = Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        for program in programs[:: max(1, len(programs) // (options.sample or len(programs)))]:
            total += measure(options.essl, options.angle, program, Path(folder))
    for name, count in total.items():
        print(f"{name}: {count}")


if __name__ == "__main__":
    main()
