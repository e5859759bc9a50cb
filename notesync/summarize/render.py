"""An accepted reply as the body of a block."""

from collections.abc import Mapping

from notesync.model.replies import Claim, Reply
from notesync.model.sources import Source
from notesync.notes import inert
from notesync.notes.block_lines import body_of
from notesync.summarize.citations import Linker

_MOST_LINKS = 3


def render(
    reply: Reply, sources: Mapping[str, Source], origin: str, linker: Linker, is_digest: bool
) -> str:
    """Empty, if there is nothing to say."""
    if not reply.headline.text:
        return ""
    points = [point(claim, sources, origin, linker) for claim in reply.points]
    return body_of([headline(reply.headline), *points], is_digest)


def headline(claim: Claim) -> str:
    return f"> **{inert.escaped(claim.text)}**"


def point(claim: Claim, sources: Mapping[str, Source], origin: str, linker: Linker) -> str:
    paths = list(dict.fromkeys(sources[cited].path for cited in claim.sources))[:_MOST_LINKS]
    cited = ", ".join(linker.link(path, origin) for path in paths)
    return f"> - {inert.escaped(claim.text)}" + (cited and f" ({cited})")
