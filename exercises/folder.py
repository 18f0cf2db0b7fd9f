"""Writes a set of files into a folder all at once, never over one that it did not write or that was edited since."""

import json
import re
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path, PurePosixPath

from exercises.errors import InputError

Digests = dict[str, str]  # of each file, by its path within the folder
_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f<>:"/\\|?*%]|^[.\-\s~]|[.\s]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).', re.IGNORECASE
)


def file_name(text: str) -> str:
    """Any text as one file name of its own, on any system."""
    name = _UNSAFE.sub(lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), text)
    return name if len(name.encode()) <= 120 else f"{name[:24]}-{sha256(text.encode()).hexdigest()[:16]}"


def stage(staging: Path, files: Mapping[str, bytes]) -> Digests:
    for name, content in files.items():
        (staging / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / name).write_bytes(content)
    return {name: sha256(content).hexdigest() for name, content in files.items()}


def digest(path: Path) -> str | None:
    """None if nothing is there."""
    if not path.exists() and not path.is_symlink():
        return None
    return sha256(path.read_bytes()).hexdigest() if path.is_file() and not path.is_symlink() else "not a file"


@contextmanager
def staging_for(folder: Path) -> Iterator[Path]:
    """Somewhere on the same disk to write first. It is gone afterwards, as is the folder if that is left empty."""
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(prefix=".building-", dir=folder))
    except OSError as error:
        raise InputError(f"Cannot write in {folder}: {error.strerror}. Choose another folder with --out.") from None
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        with suppress(OSError):
            if is_new:
                folder.rmdir()


def _written(manifest: Path) -> Digests:
    with suppress(OSError, ValueError, AttributeError):
        entries = json.loads(manifest.read_bytes()).items()
        return {name: it for name, it in entries if ".." not in PurePosixPath(name).parts and not Path(name).anchor}
    return {}


def publish(
    staging: Path,
    folder: Path,
    new: Digests,
    manifest: str = ".betahat.json",
    is_outdated: Callable[[str], bool] = lambda name: False,
    filled_in: Collection[str] = (),
) -> list[str]:
    """Move the staged files into place and the outdated ones away, and say which were left as someone edited them.

    An edited file that should have changed stops it all, unless it is one that is meant to be `filled_in`.
    """
    written = _written(folder / manifest)
    outdated = [name for name in written if name not in new and is_outdated(name)]
    found = {name: digest(folder / name) for name in (*new, *outdated)}
    edited = [name for name, it in found.items() if it not in (None, written.get(name), new.get(name))]
    for name in edited:
        if name in new and new[name] != written.get(name) and name not in filled_in:
            whose = "has been edited since betahat wrote it" if name in written else "was not written by betahat"
            raise InputError(f"{folder / name} {whose}, so nothing was changed. Move it, or choose another --out.")
    arriving = {name: it for name, it in new.items() if name not in edited}
    leaving = {name for name in outdated if name not in edited}
    remembered = {name: it for name, it in written.items() if name not in leaving} | arriving
    stage(staging, {manifest: json.dumps(remembered, sort_keys=True).encode()})
    _swap(staging, folder, [*(name for name in arriving if found[name] != new[name]), manifest], sorted(leaving))
    return edited


def _swap(staging: Path, folder: Path, arriving: list[str], leaving: list[str]) -> None:
    """Every move is undone if any fails, or is interrupted."""
    moves = [(folder / name, staging / ".old" / name) for name in (*leaving, *arriving) if (folder / name).exists()]
    moves += [(staging / name, folder / name) for name in arriving]
    done = 0
    try:
        for parent in {target.parent for _, target in moves}:
            parent.mkdir(parents=True, exist_ok=True)
        for done, (source, target) in enumerate(moves, 1):  # noqa: B007
            source.replace(target)
    except BaseException as error:
        for source, target in reversed(moves[:done]):
            if target.exists() and not source.exists():
                target.replace(source)
        if isinstance(error, OSError):
            raise InputError(f"Cannot write {error.filename}: {error.strerror}. If it is open, close it.") from None
        raise


def write(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    with staging_for(folder) as staging:
        publish(staging, folder, stage(staging, files))
    return [folder / name for name in files]
