"""A mail that was pasted into a note, as one passage with its body under it."""

import re
from collections.abc import Iterator

from notesync.notes.dates import date_in
from notesync.notes.node import Line, Node, Shape
from notesync.text import fold

_HEADERS = {
    "from": "from von de van",
    "to": "to an à para aan",
    "date": "date sent datum gesendet envoyé fecha enviado verzonden",
    "subject": "subject betreff objet asunto onderwerp",
    "other": "cc bcc reply-to importance attachments anlagen kopie",
}
_HEADER = {word: header for header, spellings in _HEADERS.items() for word in spellings.split()}
FROM = _HEADERS["from"].split()
_GREETING = re.compile(
    r"(?:hi|hello|hey|dear|hallo|liebe[rs]?|sehr geehrter?|guten tag|bonjour|hola)"
    r"(?: [\w.\[\]]+){0,3}[,!]?",
    re.I,
)
_SIGN_OFF = re.compile(
    r"(?:(?:with )?(?:best|kind|warm|many) (?:regards|wishes|thanks)|best|regards|thanks|thank you"
    r"|cheers|all the best|(?:yours )?sincerely|yours|warmly|br|cordialement|saludos|vg|lg|mfg|--"
    r"|(?:viele|beste|liebe|freundliche|herzliche|mit freundlichen) grü(?:ß|ss)en?|gruß)"
    r"(?:[,.!]|,(?: (?-i:[A-Z])\w+){1,2})?",
    re.I,
)
_SIGNATURE_LINE = 70  # characters


def with_mails(nodes: list[Node]) -> list[Node]:
    """Headers, greeting and signature are no news. They only say whose mail it is."""
    if not any(map(_opens_mail, nodes)):
        return nodes
    kept: list[Node] = []
    at = 0
    while at < len(nodes):
        if _opens_mail(nodes[at]):
            end = at + 1
            while end < len(nodes) and _goes_on(nodes[at], nodes[end]):
                end += 1
            kept += _mail(nodes[at:end])
            at = end
        else:
            kept.append(nodes[at])
            at += 1
    return kept


def _header(line: Line) -> tuple[str, str]:
    key, colon, value = line.text.partition(":")
    return _HEADER.get(fold(key.strip()), "") if colon else "", value.strip()


def _opens_mail(node: Node) -> bool:
    if ":" not in node.text:
        return False
    headers = dict(map(_header, node.paragraph_lines[:8]))
    # A journey, too, has a From, a To and a Date.
    return "from" in headers and ("subject" in headers or "@" in headers["from"])


def _goes_on(first: Node, node: Node) -> bool:
    is_beside = node.part == first.part and (node.is_quoted or not first.is_quoted)
    return is_beside and node.shape is not Shape.SECTION and not _opens_mail(node)


def _mail(nodes: list[Node]) -> Iterator[Node]:
    first = nodes[0].cut_to(nodes[0].paragraph_lines, nodes[0].children)
    start = next(n for n, line in enumerate(first.lines) if _header(line)[0])
    headers: dict[str, str] = {}
    end = start
    while end < len(first.lines) and (header := _header(first.lines[end]))[0]:
        headers.setdefault(*header)
        end += 1
    if start:
        yield first.cut_to(first.lines[:start])
    rest = first.cut_to(first.lines[end:], first.children)
    body, signature, after = _signed([rest, *nodes[1:]])
    date = date_in(headers.get("date", ""))
    to = f" to {headers['to']}" if headers.get("to") else ""
    parts = (f"{date or ''} Mail from {headers.get('from', '')}{to}", headers.get("subject", ""))
    title = ": ".join(filter(None, parts)).strip()
    cells = (*headers.items(), ("signature", " | ".join(signature)))
    yield Node(Shape.MAIL, first.line, title, body, cells, part=first.part)
    yield from after


def _signed(nodes: list[Node]) -> tuple[list[Node], list[str], list[Node]]:
    """The body, the lines of the signature, and what follows the mail."""
    body: list[Node] = []
    for at, node in enumerate(nodes):
        lines = node.paragraph_lines
        end = _sign_off(lines)
        said = [line for line in lines[:end] if not _GREETING.fullmatch(line.text)]
        if end == len(lines) or not (said or any(each.text for each in body)):  # "Thanks!" opens it
            said += lines[end:]
            body.append(node if said == lines else node.cut_to(said, node.children))
            continue
        signature, after = lines[end + 1 :], [*node.children, *nodes[at + 1 :]]
        if not signature and after and _may_be_signature(after[0].paragraph_lines):
            signature, after = after[0].paragraph_lines, after[1:]
        return [*body, node.cut_to(said)], [line.text for line in signature], after
    return body, [], []


def _sign_off(lines: list[Line]) -> int:
    for at in range(max(len(lines) - 10, 0), len(lines)):
        if _SIGN_OFF.fullmatch(lines[at].text) and _may_be_signature(lines[at + 1 :]):
            return at
    return len(lines)


def _may_be_signature(lines: list[Line]) -> bool:
    def is_prose(text: str) -> bool:
        return text.endswith((".", "?", "!")) and text.count(" ") > 3

    return not any(len(line.text) > _SIGNATURE_LINE or is_prose(line.text) for line in lines[:2])
