"""The book of proofs. Each module is a section, and each proof in it is found without being listed."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from derive.proof import Proof


@cache
def proofs() -> dict[str, Proof]:
    """By id, in the order of the book. A proof cites only those before it."""
    found = []
    for module in iter_modules(__path__):
        names = vars(import_module(f"{__name__}.{module.name}"))
        found += [
            entry for entry in names.values() if isinstance(entry, Proof) and entry.section is names.get("section")
        ]
    return {proof.id: proof for proof in sorted(found, key=lambda proof: proof.section)}
