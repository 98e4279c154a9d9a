"""Draws each shader of `cases/` in Mesa, in every dialect, with no workaround and with all of them.

usage: draw.py ESSL

A case is a fragment shader, with a vertex shader of the same name if it needs its own. One point is drawn, on buffers
that were cleared to 9 and a depth of 1. Comments say what must come of it:

    // color 0: 1 2 3 4      in the middle of a colour buffer
    // depth: 0.5
    // pixels: 9             how many the point covers
    // not: glsl120          targets that cannot express the case, or that Mesa cannot take

A shader may declare these uniforms: `float one` is 1, `int far` is 100, `vec4 table[3]` is 1 to 12, and `angle_DrawID`
is 7. `sampler2D pictures[2]` and `picture` have 2 by 2 texels, of 1 to 16 and of 101 to 116, over a level of one texel.
"""

import math
import re
import subprocess
import sys
from pathlib import Path

from driver import Rejected, floats, gl, ints, link, new, use_context_for

TARGETS = ["essl", "webgl", "glsl120", "glsl130", "glsl140", "glsl150", "glsl330", "glsl410", "glsl450"]
WORKAROUNDS = (
    "emulate_abs_int,emulate_isnan,emulate_atan2,unfold_short_circuit,add_and_true_to_loop_condition,"
    "rewrite_texel_fetch_offset,regenerate_struct_names,remove_invariant_and_centroid,clamp_indices_as_floats"
)
PLAIN_VERTEX = "void main() { gl_Position = vec4(0.0, 0.0, 0.0, 1.0); gl_PointSize = 1.0; }"
SIZE, BUFFERS, CLEAR = 5, 4, 9.0

FRAMEBUFFER, RENDERBUFFER, COLOR_ATTACHMENT, DEPTH_ATTACHMENT = 0x8D40, 0x8D41, 0x8CE0, 0x8D00
RGBA, RGBA32F, DEPTH_COMPONENT, DEPTH_COMPONENT32F, FLOAT = 0x1908, 0x8814, 0x1902, 0x8CAC, 0x1406
TEXTURE_2D, TEXTURE0, MAG_FILTER, MIN_FILTER, NEAREST, NEAREST_MIPMAP = 0xDE1, 0x84C0, 0x2800, 0x2801, 0x2600, 0x2700
COLOR, DEPTH, DEPTH_TEST, ALWAYS, PROGRAM_POINT_SIZE, POINTS = 0x1800, 0x1801, 0xB71, 0x207, 0x8642, 0


def set_up(target: str) -> None:
    use_context_for(target)
    gl("BindFramebuffer", FRAMEBUFFER, new("Framebuffers"))
    colors = [COLOR_ATTACHMENT + index for index in range(BUFFERS)]
    for attachment, form in [*((color, RGBA32F) for color in colors), (DEPTH_ATTACHMENT, DEPTH_COMPONENT32F)]:
        gl("BindRenderbuffer", RENDERBUFFER, buffer := new("Renderbuffers"))
        gl("RenderbufferStorage", RENDERBUFFER, form, SIZE, SIZE)
        gl("FramebufferRenderbuffer", FRAMEBUFFER, attachment, RENDERBUFFER, buffer)
    gl("DrawBuffers", BUFFERS, ints(colors))
    for unit in range(2):
        gl("ActiveTexture", TEXTURE0 + unit)
        gl("BindTexture", TEXTURE_2D, new("Textures"))
        for level, first in enumerate([100 * unit + 1, 100 * unit + 21]):
            side = 2 >> level
            gl("TexImage2D", TEXTURE_2D, level, RGBA32F, side, side, 0, RGBA, FLOAT, floats(range(first, first + 16)))
        gl("TexParameteri", TEXTURE_2D, MAG_FILTER, NEAREST)
        gl("TexParameteri", TEXTURE_2D, MIN_FILTER, NEAREST_MIPMAP)
    gl("BindVertexArray", new("VertexArrays"))
    gl("Viewport", 0, 0, SIZE, SIZE)
    gl("Enable", DEPTH_TEST)
    gl("DepthFunc", ALWAYS)
    if target.startswith("glsl"):
        gl("Enable", PROGRAM_POINT_SIZE)


def draw(program: int, prefix: str) -> None:
    def location(name: str) -> int:
        return gl("GetUniformLocation", program, name.encode())

    gl("UseProgram", program)
    gl("Uniform1f", location(prefix + "one"), 1.0)
    gl("Uniform1i", location(prefix + "far"), 100)
    gl("Uniform4fv", location(prefix + "table"), 3, floats(range(1, 13)))
    gl("Uniform1iv", location(prefix + "pictures"), 2, ints([0, 1]))
    gl("Uniform1i", location("angle_DrawID"), 7)
    for index in range(BUFFERS):
        gl("ClearBufferfv", COLOR, index, floats([CLEAR] * 4))
    gl("ClearBufferfv", DEPTH, 0, floats([1]))
    gl("DrawArrays", POINTS, 0, 1)


def observe(what: str) -> list[float]:
    """The numbers that a comment such as `// color 1:` speaks of."""
    pixels = floats([math.nan] * (4 * SIZE * SIZE))
    gl("ReadBuffer", COLOR_ATTACHMENT + (int(what.split()[1]) if what.startswith("color") else 0))
    if what == "pixels":
        gl("ReadPixels", 0, 0, SIZE, SIZE, RGBA, FLOAT, pixels)
        return [sum(red != CLEAR for red in pixels[::4])]
    gl("ReadPixels", SIZE // 2, SIZE // 2, 1, 1, DEPTH_COMPONENT if what == "depth" else RGBA, FLOAT, pixels)
    return list(pixels[: 1 if what == "depth" else 4])


def translate(flags: list[str], stage: str, source: str) -> str:
    command = [sys.argv[1], "translate", *flags, "--stage", stage, "-"]
    return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def faults(case: Path, target: str, flags: list[str]) -> list[str]:
    fragment, own_vertex = case.read_text(), case.with_suffix(".vert")
    version = "#version 300 es\n" if fragment.startswith("#version 300") else ""
    vertex = own_vertex.read_text() if own_vertex.exists() else version + PLAIN_VERTEX
    flags = ["--target", target, *flags]
    try:
        program = link(translate(flags, "vertex", vertex), translate(flags, "fragment", fragment))
    except Rejected as log:
        return [str(log)]
    draw(program, "" if target == "webgl" else "_u")
    expectations = re.findall(r"^// (color \d|depth|pixels): (.*)", fragment, re.MULTILINE)
    found = [] if expectations else ["the case expects nothing"]
    for what, numbers in expectations:
        seen = observe(what)
        if not all(math.isclose(a, float(b), rel_tol=1e-4) for a, b in zip(seen, numbers.split(), strict=True)):
            found.append(f"{what} is {seen}, not {numbers}")
    return found + ([f"GL error {error:#x}"] if (error := gl("GetError")) else [])


def fits(case: Path, target: str) -> bool:
    source = case.read_text()
    excluded = " ".join(re.findall(r"^// not: (.*)", source, re.MULTILINE))
    return target not in excluded and not (target == "glsl120" and source.startswith("#version 300"))


def main() -> bool:
    cases, results = sorted((Path(__file__).parent / "cases").glob("*.frag")), []
    for target in TARGETS:
        set_up(target)
        for case in (case for case in cases if fits(case, target)):
            for flags in ([], ["--workaround", WORKAROUNDS]):
                results.append(found := faults(case, target, flags))
                for fault in found:
                    print(f"{case.stem} as {target}{' with workarounds' if flags else ''}: {fault}")
    print(f"{results.count([])}/{len(results)} drawings of {len(cases)} cases are right")
    return any(results) or not results


if __name__ == "__main__":
    sys.exit(main())
