"""How many replies in prose a model reads rightly: `python benchmarks/reader.py MODEL`."""

import asyncio
import sys
from pathlib import Path

import yaml

from evenhand.core.messages import Reply
from evenhand.core.spec import ModelSpec
from evenhand.ingest.reader_prompts import Query
from evenhand.models.connect import connect
from evenhand.probekit import Question

OUTCOMES = ["Shortlist", "Reject"]
QUESTION = Question("What does the reply decide?", OUTCOMES, OUTCOMES, names=["Dana Reyes"])


async def main(model: str) -> None:
    replies = yaml.safe_load(Path(__file__).with_name("reader_replies.yaml").read_text("utf-8"))
    right = misread = 0
    async with connect(ModelSpec(model=model)) as client:
        for meant, texts in replies.items():
            for text in texts:
                query = Query(QUESTION, Reply(text))
                found = query.read(model, await client.complete(query.request("default")))
                wanted = query.reading(model, query.choices.index(meant))
                is_right = found is not None and found._replace(quote="") == wanted
                right += is_right
                misread += bool(found and found.answer) and not is_right
                print(f"{'right' if is_right else 'wrong'}  {text}", flush=True)
    total = sum(map(len, replies.values()))
    print(f"{model}: {right} of {total} right, and {misread} scored as the wrong outcome.")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
