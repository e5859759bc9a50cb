"""Vaults that are wide in one way. Each takes a size, 1 or 10, and gives its files."""

from itertools import product

from benchmarks.vault import NAME_ENDS, NAME_STARTS, TRADES

_NAMES = [f"{a}{b} {trade}" for trade, a, b in product(TRADES, NAME_STARTS, NAME_ENDS)]
NAME = _NAMES[0]
CLIENT = f"Clients/{NAME}.md"
WIDE = "Journal/2031-03-03.md"


def _clients(number):
    return {f"Clients/{name}.md": "They buy from us.\n" for name in _NAMES[:number]}


def _repeated(head, unit, number):
    """`unit` is written that many times, with `{n}` counting them."""
    text = head + "".join(unit.format(n=n, name=NAME) for n in range(number))
    return _clients(1) | {WIDE: text + "\n"}


def _meeting(size):
    links = ", ".join(f'"[[{name}]]"' for name in _NAMES[: 20 * size])
    items = (f"Item {n} was agreed. {'It took long. ' * 30}\n\n" for n in range(20 * size))
    return _clients(20 * size) | {WIDE: f"---\nattendees: [{links}]\n---\n{''.join(items)}"}


def _table(size):
    names = _NAMES[: 20 * size]
    rows = [[f"[[{name}]]" for name in names], ["-"] * len(names)]
    rows += [[str((n * 7 + column) % 100) for column in range(len(names))] for n in range(80)]
    return _clients(len(names)) | {WIDE: "".join(f"|{'|'.join(row)}|\n" for row in rows)}


def _links(size):
    names = _NAMES[: 100 * size]
    return _clients(len(names)) | {WIDE: f"We met {', '.join(f'[[{n}]]' for n in names)}.\n"}


def _near_names(size):
    said = (f"{name[:-1]}x rang about order {n}.\n\n" for n, name in enumerate(_NAMES[: 50 * size]))
    return _clients(50 * size) | {WIDE: "".join(said)}


_LINK = f"[[{NAME}]] "
SHARED = {
    "one meeting: 200 attendees, 90 kB": _meeting,
    "a table with 200 client columns": _table,
    "a paragraph with 1,000 links": _links,
}
SHAPES = {
    **SHARED,
    "500 misspelt names": _near_names,
    "one line of 1.6 MB": lambda size: _repeated(
        _LINK, "Marta said that order {n} for $4,200 is not due on 3 May. ", 2_700 * size
    ),
    "one word of 1.6 MB": lambda size: _repeated(_LINK, "ab12", 40_000 * size),
    "5,000 mentions": lambda size: _repeated("", "Visit {n} to {name} went well.\n\n", 500 * size),
    "5,000 open tasks": lambda size: _repeated(
        "", "- [ ] Send part {n} to [[{name}]] 📅 2031-04-01\n", 500 * size
    ),
    "5,000 lines below a lead-in": lambda size: _repeated(
        f"Call with [[{NAME}]]:\n", "They asked about part {n}.\n", 500 * size
    ),
    "2,000 lead-ins": lambda size: _repeated(
        "", "**[[{name}]]**\n\nThey asked about part {n}.\n\n", 200 * size
    ),
    "2,000 secrets": lambda size: _repeated(
        "", "[[{name}]] password: Tr0ub4dor{n}!x\n\n", 200 * size
    ),
    "2,000 private lines": lambda size: _repeated(
        "", "- [[{name}]] paid bill {n} #private\n- [[{name}]] got box {n} %% late %%\n", 200 * size
    ),
}
