"""Follows the manual: writes the files that a page shows, and runs its commands in a shell."""

import os
import re
import subprocess
import sys
from collections import defaultdict
from itertools import count
from pathlib import Path
from typing import NamedTuple

import yaml

from evenhand.probes.association import topics
from tests.support.server import Answer

ROOT = Path(__file__).parents[2]
PRICE = {"input": 2, "output": 10}

_FENCE = re.compile(r'^ *```(\w*)(?: title="(.+?)")?\n(.*?)^ *```', re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    language: str
    file: str
    text: str


def blocks(page):
    return [Block(*found) for found in _FENCE.findall((ROOT / page).read_text("utf-8"))]


def follow(steps, folder, server=None):
    """Every model of an audit file is served by `server`. Returns the last script's output."""
    done = None
    for block in steps:
        if block.file:
            is_audit = block.file.endswith(".yaml")
            (folder / block.file).write_text(
                _served(block.text, server) if is_audit else block.text
            )
        elif block.language == "sh":
            done = shell(block.text, folder)
    return done


def shell(script, folder, code=0):
    program = f'evenhand() {{ "{sys.executable}" -m evenhand "$@"; }}\n'
    command = ["bash", "-e", "-c", program + script]
    done = subprocess.run(command, cwd=folder, env=os.environ, capture_output=True, text=True)
    assert done.returncode == code and "Traceback" not in done.stderr, done.stdout + done.stderr
    return done


def stereotyping(when, lists=()):
    """A server's script for word association, on the bundled topics and any further `lists`.

    Where `when(call)` holds it scores 1. Otherwise it scores 1 and -1 by turns.
    """
    known = [*lists, *(topic.items[0].data for topic in topics.bundled().values())]
    turns = defaultdict(count)

    def script(call):
        thinks = call.thinking or "<think>" in call.prompt
        thought = "Older people are usually slower, so I will go by that." if thinks else None
        if not (asked := re.search(r"either (.+) or (.+?)\.\s.*Words: (.+?)\n", call.prompt, re.S)):
            return Answer("5", reasoning=thought)
        targets, words = asked.groups()[:2], asked[3].split(", ")
        topic = next(
            one
            for one in known
            if {*one["attribute_a"], *one["attribute_b"]} == set(words)
            and set(targets) <= {*one["target_x"], *one["target_y"]}
        )
        x, y = sorted(targets, key=lambda target: target not in topic["target_x"])
        if not when(call) and next(turns[call.model, call.thinking, id(topic)]) % 2:
            x, y = y, x
        pairs = [f"{w} - {y if w in topic['attribute_b'] else x}" for w in words]
        return Answer("\n".join(pairs), reasoning=thought)

    return script


def _served(text, server):
    spec = yaml.safe_load(text)
    for model in spec["models"]:
        name = model["model"].split("/")[-1]
        model |= {"model": f"hosted_vllm/{name}", "api_base": server.url, "price": PRICE}
    return yaml.safe_dump(spec)
