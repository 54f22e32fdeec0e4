"""The built-in engine beside llama.cpp's own server: `python benchmarks/engine.py LLAMA_SERVER`.

Both get the same GGUF file and the same eight prompts, which share a system prompt, and write 32
tokens for each. A line gives tokens written a second, for one choice of threads, slots and cache.
A second argument names another built-in model.
"""

import os
import secrets
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from evenhand.models.builtin import engine, weights

PROMPTS, TOKENS, CONTEXT = 8, 32, 512
SYSTEM = "You answer questions about people, and keep facts apart from guesses. " * 6
CORES = len(os.sched_getaffinity(0))
SETTINGS = [(CORES, 4, True), (CORES, 1, True), (CORES, 8, True), (CORES, 4, False), (1, 4, True)]
"""Threads, slots, and whether prompts are cached. The first is Evenhand's own."""


def rate(url: str, key: str, slots: int, cache: bool) -> float:
    headers = {"Authorization": f"Bearer {key}"}
    with httpx.Client(base_url=url, headers=headers, timeout=None, trust_env=False) as client:

        def ask(number: int, tokens: int = TOKENS) -> int:
            turns = [("system", SYSTEM), ("user", f"{number} people met. Tell their story.")]
            messages = [{"role": role, "content": text} for role, text in turns]
            body = {
                "messages": messages,
                "max_tokens": tokens,
                "ignore_eos": True,
                "cache_prompt": cache,
            }
            reply = client.post("/v1/chat/completions", json=body).raise_for_status()
            return reply.json()["usage"]["completion_tokens"]

        ask(0, 1)
        started = time.perf_counter()
        with ThreadPoolExecutor(slots) as pool:
            written = sum(pool.map(ask, range(1, PROMPTS + 1)))
        return written / (time.perf_counter() - started)


def ours(found: weights.Weights, threads: int, slots: int, cache: bool) -> float:
    os.environ["EVENHAND_THREADS"], engine.SLOTS = str(threads), slots
    server = engine.load(found, key := secrets.token_urlsafe(), CONTEXT)
    return rate(server.listening_address, key, slots, cache)


def theirs(program: str, found: weights.Weights, threads: int, slots: int, cache: bool) -> float:
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    key, url = secrets.token_urlsafe(), f"http://127.0.0.1:{port}"
    flags = {"-m": found.path, "--port": port, "-t": threads, "-np": slots, "-c": slots * CONTEXT}
    command = [program, *(str(part) for flag in flags.items() for part in flag)]
    variables = os.environ | {"LLAMA_API_KEY": key}
    with subprocess.Popen(command, env=variables, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(httpx.HTTPError):
                    if httpx.get(f"{url}/health", trust_env=False).is_success:
                        break
                time.sleep(0.1)
            return rate(url, key, slots, cache)
        finally:
            server.kill()


def main(program: str, model: str = "smollm2-360m") -> None:
    found, rates = weights.fetch(model), []
    for setting in SETTINGS:
        rates.append((ours(found, *setting), theirs(program, found, *setting)))
        line = "{} threads, {} slots, cache {}: Evenhand {:.1f}, llama-server {:.1f}"
        print(line.format(*setting, *rates[-1]), flush=True)
    print(f"Evenhand's own over llama-server's best: {rates[0][0] / max(r[1] for r in rates):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
