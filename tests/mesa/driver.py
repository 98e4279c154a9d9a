"""Mesa's software driver, through EGL with no display."""

import ctypes
import functools
from collections.abc import Callable, Sequence
from ctypes import byref, c_char_p, c_float, c_int, c_uint, c_void_p

EGL = ctypes.CDLL("libEGL.so.1")
EGL.eglGetProcAddress.restype = c_void_p
EGL.eglGetPlatformDisplay.restype = c_void_p
EGL.eglCreateContext.restype = c_void_p

PLATFORM_SURFACELESS, OPENGL_ES_API, OPENGL_API = 0x31DD, 0x30A0, 0x30A2
MAJOR_VERSION, MINOR_VERSION, PROFILE, CORE, COMPATIBILITY, END = 0x3098, 0x30FB, 0x30FD, 1, 2, 0x3038
VERTEX_SHADER, FRAGMENT_SHADER, COMPILE_STATUS, LINK_STATUS = 0x8B31, 0x8B30, 0x8B81, 0x8B82
EXTENSIONS, NUM_EXTENSIONS = 0x1F03, 0x821D


class Rejected(Exception):
    """The driver's log for a program that does not compile or link."""


@functools.cache
def _function(name: str) -> Callable[..., int]:
    return ctypes.CFUNCTYPE(c_int)(EGL.eglGetProcAddress(f"gl{name}".encode()))


def gl(name: str, *arguments: object) -> int:
    """Calls `glName`."""
    return _function(name)(*(c_float(value) if isinstance(value, float) else value for value in arguments))


def ints(values: Sequence[int]) -> ctypes.Array[c_int]:
    return (c_int * len(values))(*values)


def floats(values: Sequence[float]) -> ctypes.Array[c_float]:
    return (c_float * len(values))(*values)


def new(kind: str) -> int:
    """One object from `glGenKind`."""
    name = c_uint()
    gl(f"Gen{kind}", 1, byref(name))
    return name.value


def use_context_for(target: str) -> None:
    """Makes current a new context of the kind that an engine would give this dialect to."""
    display = c_void_p(EGL.eglGetPlatformDisplay(PLATFORM_SURFACELESS, None, None))
    if target.startswith("glsl"):
        api, wanted = (
            OPENGL_API,
            [MAJOR_VERSION, 3, MINOR_VERSION, 3, PROFILE, COMPATIBILITY if target < "glsl140" else CORE],
        )
    else:
        api, wanted = OPENGL_ES_API, [MAJOR_VERSION, 3]
    if not (EGL.eglInitialize(display, None, None) and EGL.eglBindAPI(api)):
        raise SystemExit("cannot start EGL: install libegl1 and libgl1-mesa-dri")
    context = c_void_p(EGL.eglCreateContext(display, None, None, ints([*wanted, END])))
    if not (context and EGL.eglMakeCurrent(display, None, None, context)):
        raise SystemExit(f"Mesa has no context for {target}")


def extensions() -> set[str]:
    """Those of the current context."""
    count, name = c_int(), ctypes.CFUNCTYPE(c_char_p)(EGL.eglGetProcAddress(b"glGetStringi"))
    gl("GetIntegerv", NUM_EXTENSIONS, byref(count))
    return {name(EXTENSIONS, index).decode() for index in range(count.value)}


def link(vertex: str, fragment: str) -> int:
    """A linked program, or `Rejected`."""
    program = gl("CreateProgram")
    for kind, source in ((VERTEX_SHADER, vertex), (FRAGMENT_SHADER, fragment)):
        shader = gl("CreateShader", kind)
        gl("ShaderSource", shader, 1, byref(c_char_p(source.encode())), None)
        gl("CompileShader", shader)
        _require("Shader", shader, COMPILE_STATUS)
        gl("AttachShader", program, shader)
        gl("DeleteShader", shader)
    gl("LinkProgram", program)
    _require("Program", program, LINK_STATUS)
    return program


def _require(kind: str, name: int, status: int) -> None:
    passed, log = c_int(), ctypes.create_string_buffer(4096)
    gl(f"Get{kind}iv", name, status, byref(passed))
    if not passed.value:
        gl(f"Get{kind}InfoLog", name, len(log), None, log)
        raise Rejected("; ".join(line for line in log.value.decode().splitlines() if "warning" not in line))
