"""Verified problem sets, marking memos and checked derivations for linear regression."""

from typing import TYPE_CHECKING, Any

__all__ = ["InputError", "build", "catalogue", "check", "mark", "new", "prove", "reprint", "rework", "serve", "solve"]

if TYPE_CHECKING:
    from betahat.api import InputError, build, catalogue, check, mark, new, prove, reprint, rework, serve, solve


def __getattr__(name: str) -> Any:
    """The functions are loaded on first use, so that `betahat --help` is instant."""
    if name not in __all__:
        raise AttributeError(f"module 'betahat' has no attribute {name!r}")
    from betahat import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
