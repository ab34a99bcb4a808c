"""Cells in the engine. src/node/bridge/cells.ts describes their messages."""

import itertools
import json
import math
import os
import struct
import weakref
from collections import deque
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded

from ._engine import RESET, Engine, engine, message, to_json

_numbers = itertools.count()
# The collector may drop cells in the middle of an exchange, so the engine is told with the next ones to open.
_dropped: deque[int] = deque()


class Cells:
    """Some cells of one scenario. A copy, or a forked process, opens its own when it is reset."""

    def __init__(self, model: str, count: int, scenario: object, keys: dict[str, Any]) -> None:
        if keys.pop("render_mode", None) is not None:
            raise TypeError("rachlab's environments have no render_mode")
        self.count = count
        # Later changes to the caller's dicts, or of the working folder, must not change what is scored.
        named = {"model": model, "scenario": scenario, "keys": keys, "folder": os.getcwd()}
        self.named: dict[str, Any] = json.loads(to_json(named))
        self.engine: Engine | None = None
        self._played = False
        described = self._open()
        self.observed: list[str] = described["observed"]
        self.actions: list[Any] = described["actions"]
        self.reals: list[str] = described["reals"]
        self.counts: list[str] = described["counts"]
        self.observation_space = spaces.Box(0, described["highest"], (len(self.observed),), np.float32)
        self.action_space: spaces.Space[Any] = spaces.Discrete(len(self.actions))
        self._seed: int | None = described.get("seed")

    def _open(self) -> Any:
        self.close()
        self.number = next(_numbers)
        self._seeded = False
        closed = [_dropped.popleft() for _ in range(len(_dropped))]
        running = engine()
        described = running.request(
            "open", {**self.named, "number": self.number, "cells": self.count, "closed": closed}
        )
        self.engine, self._drop = running, weakref.finalize(self, _dropped.append, self.number)
        return described

    def close(self) -> None:
        if self.engine:
            self.engine = None
            self._drop()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "engine": None, "_drop": None}

    def reset(
        self, seed: int | None, replication: int | None, random: np.random.Generator, which: bytes | None = None
    ) -> bytes:
        """Starts an episode in each cell, or in those with a 1 in `which`. Without any seed, `random` gives one."""
        if not (self.engine and self.engine.alive):
            self._open()
            # It may have played that seed's first episodes already.
            if self._played:
                self._seed = None
        if seed is None and not self._seeded:
            seed = int(random.integers(2**53)) if self._seed is None else self._seed
        if replication is None and seed is not None:
            replication = 0
        if which is None or not self._seeded:
            which = b"\1" * self.count
        address = (math.nan if value is None else value for value in (seed, replication))
        reply = self.exchange(message(RESET, struct.pack("<ddd", self.number, *address) + which))
        self._seeded = self._played = True
        return reply

    def exchange(self, request: bytes) -> bytes:
        if self.engine is None:
            raise ResetNeeded("this environment is closed, or a copy; call reset() first")
        return self.engine.exchange(request)
