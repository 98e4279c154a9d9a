"""Measures `essl lsp` on the engine shaders of a corpus, through the real protocol.

latency   the time from an edit of the largest three.js shader to its diagnostics
prefixes  hover and completion at the end of every token prefix of 50 shaders
"""

import argparse
import json
import lzma
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

Json = dict[str, Any]
TOKEN = re.compile(r"//[^\r\n]*|/\*.*?\*/|\.?\d[\w.]*|\w+|<<=?|>>=?|[-+*/%&|^<>=!]=|\+\+|--|&&|\|\||\^\^|\S", re.DOTALL)


class Server:
    """One server, with one shader open."""

    def __init__(self, program: Path, folder: Path, shader: Json) -> None:
        self.process = subprocess.Popen([program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=folder)
        self.document = {"uri": (folder / f"shader.{shader['stage'][:4]}").as_uri()}
        self.request("initialize", {"rootUri": folder.as_uri(), "capabilities": {}})
        self.send("textDocument/didOpen", {"textDocument": {**self.document, "text": shader["source"]}})
        self.receive()

    def send(self, method: str, params: Json, **more: int) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Json:
        assert self.process.stdout
        length = int(self.process.stdout.readline().split()[1])
        message: Json = json.loads(self.process.stdout.read(length + 2))
        return message

    def request(self, method: str, params: Json) -> Json:
        self.send(method, params, id=1)
        return self.receive()

    def edit(self, text: str) -> list[Json]:
        self.send("textDocument/didChange", {"textDocument": self.document, "contentChanges": [{"text": text}]})
        diagnostics: list[Json] = self.receive()["params"]["diagnostics"]
        return diagnostics

    def ask(self, method: str, before: str, **more: str) -> Json:
        """A request at the end of `before`."""
        line = before[before.rfind("\n") + 1 :]
        position = {"line": before.count("\n"), "character": len(line.encode("utf-16-le")) // 2}
        return self.request(f"textDocument/{method}", {"textDocument": self.document, "position": position, **more})


def load(corpus: Path, pattern: str) -> list[Json]:
    files = sorted((corpus / "shaders").glob(pattern))
    return [json.loads(line) for file in files for line in lzma.decompress(file.read_bytes()).splitlines()]


def latency(program: Path, corpus: Path, folder: Path) -> bool:
    shader = max(load(corpus, "engine-three*"), key=lambda shader: len(shader["source"]))
    server, (head, brace, tail) = Server(program, folder, shader), shader["source"].rpartition("}")
    print(f"{shader['id']}: {len(shader['source'])} bytes")
    # Each edit must bring its own diagnostic, so a stale answer fails.
    for statement, rule in [("float a = sqrt(-{}.0);", "undefined-result"), ("float a = {} +", "syntax")]:
        times = []
        for number in range(1, 302):
            text, start = head + statement.format(number) + brace + tail, time.perf_counter()
            diagnostics = server.edit(text)
            times.append(1000 * (time.perf_counter() - start))
            assert any(found["code"] == rule for found in diagnostics), diagnostics
        print(f"{rule}: median {statistics.median(times):.1f} ms, 95% {statistics.quantiles(times, n=20)[-1]:.1f} ms")
    return server.process.communicate()[0] == b""


def prefixes(program: Path, corpus: Path, folder: Path) -> bool:
    shaders, count, hovers, failures = load(corpus, "engine-*"), 0, 0, 0
    for shader in (shaders[index * len(shaders) // 50] for index in range(50)):
        server = Server(program, folder, shader)
        for token in TOKEN.finditer(shader["source"]):
            text = shader["source"][: token.end()]
            crashes = [found for found in server.edit(text) if "essl has a bug" in found["message"]]
            hover, completion = server.ask("hover", text), server.ask("completion", text)
            count, hovers = count + 1, hovers + bool(hover.get("result"))
            if crashes or "error" in hover or "error" in completion:
                failures += 1
                print(f"{shader['id']} fails when cut at {token.end()}")
        server.process.communicate()
        print(f"{count} prefixes, {hovers} with a hover, {failures} failures", flush=True)
    return failures == 0


def main() -> None:
    jobs = {"latency": latency, "prefixes": prefixes}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--essl", type=Path, default=Path("target/release/essl"))
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        has_passed = jobs[arguments.job](arguments.essl.resolve(), arguments.corpus, Path(folder).resolve())
    sys.exit(not has_passed)


if __name__ == "__main__":
    main()
