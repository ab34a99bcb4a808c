"""The Node process that does the work. src/node/bridge/pipe.ts describes the messages."""

import atexit
import json
import os
import re
import shutil
import struct
import subprocess
import threading
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

REQUEST, RESET, STEP, STOP, ANSWER, FAILURE, NEWS, CHOOSE = range(8)
HEADER_BYTES = 8
_unpack_header = struct.Struct("<II").unpack_from

_SCRIPT = Path(__file__).parent / "engine" / "bridge.js"
_OLDEST_NODE = 20
_READ_BYTES = 2**16
# An empty pipe takes this much at once, so Ctrl-C cannot cut such a message in two.
_WHOLE_BYTES = 2**14
_INPUT_FAULTS = ("InputError", "RangeError")

# Given the kind and body of what the engine says while it works, gives the body of the answer.
Listener = Callable[[int, bytes], bytes]


class EngineError(RuntimeError):
    """The engine could not start, has ended, or has failed through no fault in the input."""


def message(kind: int, body: bytes) -> bytes:
    return struct.pack("<II", kind, len(body)) + body


def _plain(value: object) -> object:
    """What JSON has in place of a path, a range, or a value of NumPy or pandas."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return list(value)
    raise ValueError(f"{value!r} cannot be the value of a key; give numbers, text, lists and dicts")


def to_json(value: object) -> str:
    return json.dumps(value, default=_plain, allow_nan=False)


def _find_node() -> str:
    name = os.environ.get("RACHLAB_NODE", "node")
    advice = f"rachlab needs Node {_OLDEST_NODE} or later (https://nodejs.org), on the PATH or in RACHLAB_NODE"
    node = shutil.which(name)
    if node is None:
        raise EngineError(f"{name} was not found: {advice}")
    try:
        said = subprocess.run([node, "--version"], stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise EngineError(f"{node} does not run ({error}): {advice}") from None
    version = re.match(r"v(\d+)", said.stdout)
    if version is None or int(version[1]) < _OLDEST_NODE:
        raise EngineError(f"{node} gives its version as {(said.stdout + said.stderr).strip()!r}: {advice}")
    return node


class Engine:
    """One child process. It ends when its input does, so it cannot outlive this one."""

    def __init__(self) -> None:
        # In a session of its own, Ctrl-C reaches it only as a stop from here.
        self.process = subprocess.Popen(
            [_find_node(), _SCRIPT],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self.process.stdin and self.process.stdout
        self._pipes = (self.process.stdin, self.process.stdout)
        self._to, self._from = (pipe.fileno() for pipe in self._pipes)
        self._lock = threading.RLock()
        self._busy = False
        self.alive = True

    def exchange(self, request: bytes, listener: Listener | None = None) -> bytes:
        """Sends a message and gives the answer, with its header."""
        with self._lock:
            if self._busy:
                raise RuntimeError("rachlab cannot be used from inside a policy or a progress function")
            if not self.alive:
                raise EngineError("the engine of this environment has ended, or is another process's; reset it")
            try:
                self._busy = True
                self._send(request)
                reply = self._receive()
                while reply[0] > FAILURE:
                    self._send(message(ANSWER, listener(reply[0], reply[HEADER_BYTES:]) if listener else b""))
                    reply = self._receive()
            except BaseException:
                self._stop_work()
                raise
            finally:
                self._busy = False
        if reply[0] == ANSWER:
            return reply
        failure = json.loads(reply[HEADER_BYTES:])
        raise (ValueError if failure["name"] in _INPUT_FAULTS else EngineError)(failure["message"])

    def request(self, name: str, request: Mapping[str, object], listener: Listener | None = None) -> Any:
        """One of the requests of src/node/bridge/requests.ts. What is None is left out, and paths start at `folder`."""
        given = {key: value for key, value in request.items() if value is not None}
        text = to_json({"name": name, "folder": given.pop("folder", None) or os.getcwd(), "request": given})
        return json.loads(self.exchange(message(REQUEST, text.encode()), listener)[HEADER_BYTES:])

    def disown(self) -> None:
        self.alive = False
        for pipe in self._pipes:
            pipe.close()

    def close(self) -> int:
        """Ends the process, and gives its exit code."""
        self.disown()
        try:
            return self.process.wait(1)
        except subprocess.TimeoutExpired:
            self.process.kill()
            return self.process.wait()

    def _ended(self) -> EngineError:
        code = self.close()
        how = f"was killed by signal {-code}" if code < 0 else f"ended with exit code {code}"
        return EngineError(f"the engine {how}; the next study, or an environment's reset, starts a new one")

    def _send(self, data: bytes) -> None:
        try:
            sent = os.write(self._to, data)
            while sent < len(data):
                sent += os.write(self._to, memoryview(data)[sent:])
        except OSError:
            raise self._ended() from None
        except BaseException:
            if len(data) > _WHOLE_BYTES:
                self.close()
            raise

    def _read(self) -> bytes:
        if data := os.read(self._from, _READ_BYTES):
            return data
        raise self._ended()

    def _receive(self) -> bytes:
        data = os.read(self._from, _READ_BYTES)
        while len(data) < HEADER_BYTES:
            data += self._read()
        missing = HEADER_BYTES + _unpack_header(data)[1] - len(data)
        if not missing:
            return data
        pieces = [data]
        while missing > 0:
            pieces.append(self._read())
            missing -= len(pieces[-1])
        return b"".join(pieces)

    def _stop_work(self) -> None:
        """After Ctrl-C or a policy's error: stops the work, and drops all that the engine said before it did."""
        if not self.alive:
            return
        try:
            token = os.urandom(16)
            self._send(message(STOP, token))
            tail = b""
            while tail != token:
                tail = (tail + self._read())[-len(token) :]
        except BaseException:
            self.close()
            raise


_shared: Engine | None = None
_starting = threading.Lock()


def engine() -> Engine:
    """The engine of this process, which is started when first needed."""
    global _shared
    with _starting:
        if _shared is None or not _shared.alive:
            _shared = Engine()
        return _shared


@atexit.register
def _close() -> None:
    if _shared:
        _shared.close()


def _leave_to_parent() -> None:
    global _shared, _starting
    if _shared:
        _shared.disown()
        # It is no child of this process, so there is nothing to wait for. Nor may its lock ever be freed here.
        _shared.process.returncode = 0
        _shared._lock, _shared._busy = threading.RLock(), False
    _shared, _starting = None, threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)
