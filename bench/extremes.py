"""Gives essl inputs that ask for enormous work. Each must get an answer within 2 s and 1 GiB.

usage: extremes.py ESSL
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

SECONDS, BYTES, N = 2, 1 << 30, 20_000
HEAD = "#version 300 es\nprecision mediump float;\nuniform sampler2D t;\nuniform float u;\nin vec2 uv;\nout vec4 o;\n"
CHECK = ["check", "--timing", "--warn", "all", "--format", "short"]
TRANSLATE = ["translate", "--optimize", "--split-loops", "0", "--report"]


def lines(count: int, pattern: str) -> str:
    return "".join(pattern.format(i=i, j=i + 1) + "\n" for i in range(count))


def shader(body: str, top: str = "") -> dict[str, str]:
    return {"a.frag": f"{HEAD}{top}\nvoid main() {{\nfloat x = u, s = texture(t, uv).r;\n{body}\no = vec4(x);\n}}\n"}


def pigeonholes(holes: int) -> str:
    """A condition that cannot hold, and that no search can show so quickly."""
    each = ["(" + " || ".join(f"p[{bird * holes + hole}]" for hole in range(holes)) + ")" for bird in range(holes + 1)]
    pairs = ((a * holes + hole, b * holes + hole) for hole in range(holes) for a in range(holes + 1) for b in range(a))
    return "".join(f"if (!{test}) return;\n" for test in [*each, *(f"!(p[{a}] && p[{b}])" for a, b in pairs)])


CASES = {
    "include-doubling": (
        CHECK,
        shader('#include "0.glsl"')
        | {f"{i}.glsl": f'#include "{i + 1}.glsl"\n' * 2 for i in range(60)}
        | {"60.glsl": "x += u;\n"},
    ),
    "many-includes": (CHECK, shader(lines(N, '#include "{i}.glsl"')) | {f"{i}.glsl": "x += u;\n" for i in range(N)}),
    "define-matrix": (CHECK, shader("") | {"essl.toml": "[matrix]\n" + lines(40, "D{i} = [0, 1]")}),
    "largest-matrix": (CHECK, shader(lines(100, "x += u;")) | {"essl.toml": "[matrix]\n" + lines(10, "D{i} = [0, 1]")}),
    "template-doubling": (
        CHECK,
        {"a.js": "const t0 = `x`;\n" + lines(60, "const t{j} = `${{t{i}}}${{t{i}}}`;") + "glsl`${t60}`;"},
    ),
    "many-templates": (CHECK, {"a.js": lines(N, "const t{i} = glsl`float f() {{ return {i}; }}`;")}),
    "hard-predicate": (CHECK, shader(pigeonholes(12) + lines(2000, "if (s > {i}.0) x++;"), "uniform bool p[156];")),
    "flag-chain": (
        CHECK,
        shader("bool b = false;" + lines(N, "if (u > {i}.0) b = !b; if (b) x = s;") + "if (x > 0.0) discard;"),
    ),
    "long-paths": (CHECK, shader(lines(N, "s += u; if (s > {i}.0) x++;"))),
    "derivatives-after-exits": (
        CHECK,
        shader(lines(N, "if (uv.x == {i}.0) return; x = dFdx(x); s = texture(t, vec2(x)).r;")),
    ),
    "marks-one-at-a-time": (
        CHECK,
        shader(
            lines(N // 2 + 1, "float v{i} = 0.0;")
            + "for (int i = 0; i < int(u); i++) {"
            + ("x = float[](" + lines(N // 2, "v{i},") + "x)[int(u)];") * 10
            + lines(N // 2, "v{i} = v{j};")
            + f"if (u > 0.0) v{N // 2} = s; }} if (x > 0.0) discard;"
        ),
    ),
    "unwritten-locals": (CHECK, shader(lines(N, "float v{i}; if (u > {i}.0) v{i} = u; x += v{i};"))),
    "fission-groups": (
        TRANSLATE,
        shader(
            lines(N, "float v{i} = u;")
            + "for (int i = 0; i < 9; i++) {"
            + lines(N, "v{i} *= u;")
            + "}"
            + lines(N, "x += v{i};")
        ),
    ),
    "fission-with-calls": (
        TRANSLATE,
        shader(
            lines(N // 4, "for (int i = 0; i < 9; i++) {{ f(); x += u; }}"),
            lines(N // 4, "float g{i};") + "void f() {" + lines(N // 4, "g{i} += u;") + "}",
        ),
    ),
    "dead-chain": (TRANSLATE, shader("float v0 = u;" + lines(N, "float v{j} = 0.0; if (v{i} > u) v{j} = u;"))),
}


def passes(essl: str, name: str, arguments: list[str], files: dict[str, str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        for file, text in files.items():
            (Path(folder) / file).write_text(text)
        command, quiet = [essl, *arguments, "--jobs", "1", next(iter(files))], subprocess.DEVNULL
        process = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (5 * SECONDS,) * 2)
        resource.prlimit(process.pid, resource.RLIMIT_DATA, (2 * BYTES,) * 2)
        _, status, usage = os.wait4(process.pid, 0)
    code, seconds, peak = os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss << 10
    is_fine = code in (0, 1, 2) and seconds <= SECONDS and peak <= BYTES
    print(f"{name:24} exit {code}  {seconds:5.2f} s  {peak >> 20:5} MiB  {'' if is_fine else 'FAILED'}")
    return is_fine


if __name__ == "__main__":
    results = [passes(os.path.abspath(sys.argv[1]), name, *case) for name, case in CASES.items()]
    sys.exit(not all(results))
