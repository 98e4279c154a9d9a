"""Translates programs that Chromium links, and links them in Mesa for GLES and for desktop GL.

usage: link.py ESSL FILE.jsonl[.xz]... [--sample N] [--target T]
"""

import argparse
import json
import lzma
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from driver import Rejected, extensions, gl, link, use_context_for


@dataclass
class Program:
    id: str
    spec: str
    extensions: str
    vertex: str
    fragment: str


def read(path: Path) -> list[Program]:
    data = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    return [
        Program(case["id"], case["spec"], ",".join(case["extensions"]) or "none", case["vertex"], case["fragment"])
        for case in map(json.loads, data.splitlines())
        if case["links"]
    ]


def named_extensions(source: str) -> set[str]:
    names = re.findall(r"#\s*extension\s+(\w+)", source)
    return {name + "2" if name == "GL_OVR_multiview" else name for name in names}


def failures(essl: str, target: str, programs: list[Program], folder: Path) -> int:
    """Prints each program that does not link, and counts them."""
    contexts = defaultdict(list)
    for number, program in enumerate(programs):
        for name, source in ((f"{number}.vert", program.vertex), (f"{number}.frag", program.fragment)):
            (folder / name).write_bytes(source.encode("utf-8", "replace"))
            contexts[program.spec, program.extensions].append(name)
    for (spec, enabled), names in contexts.items():
        settings = ["--strict", "--spec", spec, "--extensions", enabled, "--target", target, "--out-dir", "out"]
        subprocess.run([essl, "translate", *settings, *names], cwd=folder, check=True)
    use_context_for(target)
    offered, count, lacking = extensions(), 0, Counter[str]()
    for number, program in enumerate(programs):
        vertex, fragment = ((folder / "out" / f"{number}.{end}").read_text() for end in ("vert", "frag"))
        try:
            gl("DeleteProgram", link(vertex, fragment))
        except Rejected as log:
            # An engine would not have offered the page this extension.
            if (
                missing := named_extensions(program.vertex + program.fragment)
                & named_extensions(vertex + fragment) - offered
            ):
                lacking[min(missing)] += 1
            else:
                print(f"{target} {program.id}: {str(log)[:200]}")
                count += 1
    excuses = "".join(f"; {number} need {name}, which this Mesa lacks" for name, number in lacking.items())
    print(f"{target}: {len(programs) - count - lacking.total()}/{len(programs)} programs link{excuses}")
    return count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("essl", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--sample", type=int, help="about how many programs, evenly spaced")
    parser.add_argument("--target", action="append", help="default: essl, glsl120 (for GLSL ES 1.00) and glsl330")
    options = parser.parse_args()
    programs = [program for path in options.files for program in read(path)]
    programs = programs[:: max(1, len(programs) // (options.sample or len(programs)))]
    count = 0
    for target in options.target or ["essl", "glsl120", "glsl330"]:
        fitting = [program for program in programs if target != "glsl120" or "300 es" not in program.vertex]
        with tempfile.TemporaryDirectory() as folder:
            count += failures(str(options.essl.resolve()), target, fitting, Path(folder))
    return count


if __name__ == "__main__":
    sys.exit(main() > 0)
