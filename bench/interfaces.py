"""Times each job through the command line, npm, the C library and the language server, in milliseconds of wall time.

Each folder is one input. The Rust library and the mozangle crate have benchmarks of their own in this package.
It needs `cargo build --release -p essl -p essl-c`, and the npm package built.
"""

import argparse
import ctypes
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from editor import Server

ROOT = Path(__file__).resolve().parent.parent
STAGES = {".vert": 0x8B31, ".frag": 0x8B30}
# The words of the command, and the options of the C library if it does the job.
JOBS: dict[str, tuple[str, str | None]] = {
    "validate": ("check --strict --no-lint", "translate=false reflect=false"),
    "timing": ("check --strict --no-lint --timing --format short", "translate=false reflect=false timing=true"),
    "lint": ("check --format short", None),
    "translate": ("translate --strict", ""),
    "optimise": ("translate --strict --optimize", "optimize=true"),
}


def median_time(action: Callable[[], object]) -> float:
    """Repeats a quick action for a second, and any at least three times."""
    times: list[float] = []
    while len(times) < 3 or sum(times) < 1:
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def run(command: list[str]) -> None:
    status = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False).returncode
    assert status in (0, 1), command


def time_library(path: Path, settings: str, files: list[Path]) -> float:
    library = ctypes.CDLL(str(path))
    library.essl_options_new.restype = library.essl_compile.restype = ctypes.c_void_p
    options = ctypes.c_void_p(library.essl_options_new())
    for setting in settings.split():
        assert library.essl_options_set(options, *setting.encode().split(b"=")) & 0xFF
    shaders = [(STAGES[file.suffix], file.read_bytes()) for file in files]

    def compile_all() -> None:
        for stage, text in shaders:
            shader = library.essl_compile(options, stage, text, ctypes.c_size_t(len(text)))
            assert shader
            library.essl_shader_free(ctypes.c_void_p(shader))

    return median_time(compile_all)


def time_edit(program: Path, folder: Path, file: Path) -> float:
    """From an edit of one open file of the folder to its diagnostics."""
    text = file.read_text()
    server = Server(program, folder, {"stage": file.suffix[1:], "source": text})
    taken = median_time(lambda: server.edit(text))
    server.process.communicate()
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--release", type=Path, default=ROOT / "target/release")
    arguments = parser.parse_args()
    native = arguments.release / "essl"
    programs = {"command line": [str(native)], "npm": ["node", str(ROOT / "bindings/wasm/bin/essl.js")]}
    for folder in arguments.folders:
        files = sorted(file for file in folder.iterdir() if file.suffix in STAGES)
        print(f"{folder}: {len(files)} files, {sum(file.stat().st_size for file in files)} bytes")
        for job, (words, settings) in JOBS.items():
            commands = {name: [*start, *words.split(), "--jobs", "1", str(folder)] for name, start in programs.items()}
            times = {name: median_time(partial(run, command)) for name, command in commands.items()}
            if settings is not None:
                times["C"] = time_library(arguments.release / "libessl_c.so", settings, files)
            if job == "lint":
                times["one edit"] = time_edit(native, folder.resolve(), files[0])
            print(f"  {job:10}", *(f"{name} {taken:.4g}" for name, taken in times.items()), sep="   ", flush=True)


if __name__ == "__main__":
    main()
