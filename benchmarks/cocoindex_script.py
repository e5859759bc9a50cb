"""The alternative to beat: a tuned CocoIndex script with one memoized function per client.

    python -m benchmarks.cocoindex_script VAULT STATE_DIR

Summaries go to STATE_DIR/summaries, and one line of JSON says how much was re-executed.
It matches wikilinks and whole table cells only, and its writes are not synced to disk.
"""

import gc
import json
import os
import sys
from pathlib import Path

# CocoIndex reports usage over the network as soon as it is imported.
os.environ["COCOINDEX_DISABLE_USAGE_TRACKING"] = "1"
# It also imports numpy, whose thread pool nothing here uses.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# The run is short and makes little cyclic garbage, so collecting only costs time.
gc.disable()

import cocoindex as coco  # noqa: E402

from benchmarks.script_sources import gather  # noqa: E402

# Bytes of source text for each function body that ran: what a model would have been sent.
sent: list[int] = []


@coco.fn(memo=True)
def summarize(name: str, sources: bytes, output: str) -> None:
    """Stands in for the model call, so that the time measured is the script's own."""
    sent.append(len(sources))
    passages = sources.split(b"\0")
    tasks = [text for text in passages if b": - [ ] " in text]
    news = [text for text in passages if b": - [" not in text]
    lines = [f"# {name}\n\n{len(passages)} sources, {len(tasks)} open tasks.\n".encode()]
    lines += [b"- " + b" ".join(text.split()[:40]) for text in tasks[-3:] + news[-3:]]
    Path(output, f"{name}.md").write_bytes(b"\n".join(lines) + b"\n")


@coco.fn
def summarize_all(vault: Path, output: str) -> None:
    for name, sources in gather(vault, (vault / "Clients").glob("*.md")).items():
        summarize(name.decode(), sources, output)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit("usage: python -m benchmarks.cocoindex_script VAULT STATE_DIR")
    vault, state = (Path(argument).resolve() for argument in sys.argv[1:])
    output = state / "summaries"
    output.mkdir(parents=True, exist_ok=True)
    environment = coco.Environment(coco.Settings(db_path=state / "cocoindex"))
    config = coco.AppConfig(name="clients", environment=environment)
    coco.App(config, summarize_all, vault, str(output)).update_blocking()
    print(json.dumps({"calls": len(sent), "source_bytes": sum(sent)}))


if __name__ == "__main__":
    main()
