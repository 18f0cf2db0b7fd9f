"""The stories that come with betahat: every table of every TOML file in this folder."""

import tomllib
from functools import cache
from importlib.resources import files

from exercises.stories.reading import read_story
from exercises.story import Story

__all__ = ["read_story", "stories"]


@cache
def stories() -> dict[str, Story]:
    """By id, in alphabetical order, so that a seed picks the same one on any machine."""
    found = {
        name: read_story({"id": name, **table}, f"{file.name}, {name}")
        for file in files(__name__).iterdir()
        if file.name.endswith(".toml")
        for name, table in tomllib.loads(file.read_text(encoding="utf-8")).items()
    }
    return dict(sorted(found.items()))
