"""Calls an exported player from Python. Both kinds answer with the objects that the module gives."""

import ctypes
import json
import subprocess
from ctypes import POINTER, c_char_p, c_double, c_int32, c_int64, c_uint32, c_void_p
from pathlib import Path
from typing import Any

RELAY = """
import { createInterface } from "node:readline";
const player = await (await import(process.argv[1])).default();
const spelt = (_, value) => (typeof value === "number" && !Number.isFinite(value) ? `<${value}>` : value);
for await (const line of createInterface({ input: process.stdin })) {
  const [method, ...given] = JSON.parse(line);
  try {
    console.log(JSON.stringify(player[method](...given), spelt).replace(/"<(-?Infinity|NaN)>"/g, "$1"));
  } catch (error) {
    console.log(JSON.stringify({ error: error.message }));
  }
}
"""


class Refused(Exception):
    """The player's error."""


class Module:
    """A `.mjs` in a process of Node."""

    def __init__(self, path: Path) -> None:
        command = ["node", "--input-type=module", "-e", RELAY, path.resolve().as_uri()]
        self._node = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def _ask(self, *question: object) -> dict[str, Any]:
        print(json.dumps(question), file=self._node.stdin, flush=True)
        answer = json.loads(self._node.stdout.readline())
        if "error" in answer:
            raise Refused(answer["error"])
        return answer

    def best(self, moves: list[str], **limits: Any) -> dict[str, Any]:
        return self._ask("best", moves, limits)

    def show(self, moves: list[str]) -> dict[str, Any]:
        return self._ask("show", moves)

    def close(self) -> None:
        self._node.communicate()


class Limits(ctypes.Structure):
    _fields_ = [("time", c_double), ("nodes", c_int64)]
    _fields_ += [("depth", c_int32), ("level", c_int32), ("has_seed", c_int32), ("seed", c_uint32)]


class Choice(ctypes.Structure):
    _fields_ = [("move", c_char_p), ("value", c_double), ("nodes", c_int64)]
    _fields_ += [("depth", c_int32), ("proven", c_int32)]


class View(ctypes.Structure):
    _fields_ = [("moves", POINTER(c_char_p)), ("utilities", POINTER(c_double))]
    _fields_ += [("probabilities", POINTER(c_double))]
    _fields_ += [(name, c_int32) for name in ("move_count", "players", "turn", "over")]


class Library:
    """A shared library in this process. The names of its functions start with the file's stem."""

    def __init__(self, path: Path) -> None:
        self._library, self._name, self._player = ctypes.CDLL(path.resolve()), path.stem, c_void_p()
        self._call("open", ctypes.byref(self._player))

    def _call(self, name: str, *arguments: object) -> None:
        function = self._library[f"{self._name}_{name}"]
        function.restype = None if name == "close" else c_char_p
        if error := function(*arguments):
            raise Refused(error.decode())

    def _ask(self, name: str, moves: list[str], *structures: ctypes.Structure) -> None:
        texts = (c_char_p * len(moves))(*(move.encode() for move in moves))
        self._call(name, self._player, texts, len(moves), *map(ctypes.byref, structures))

    def best(self, moves: list[str], **limits: Any) -> dict[str, Any]:
        self._ask("best", moves, Limits(has_seed="seed" in limits, **limits), choice := Choice())
        answer = {name: getattr(choice, name) for name in ("value", "depth", "nodes")}
        return {"move": choice.move and choice.move.decode(), "proven": bool(choice.proven), **answer}

    def show(self, moves: list[str]) -> dict[str, Any]:
        self._ask("show", moves, view := View())
        return {
            "moves": [move.decode() for move in view.moves[: view.move_count]],
            "turn": view.turn,
            "over": bool(view.over),
            "utilities": view.utilities[: view.players] if view.utilities else None,
            "probabilities": view.probabilities[: view.move_count] if view.probabilities else None,
        }

    def close(self) -> None:
        self._call("close", self._player)
