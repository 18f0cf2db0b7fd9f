"""What the command line may do to start sooner, and a library should not."""

import sys
from importlib.util import LazyLoader, find_spec, module_from_spec

_EXTRAS = ("f2py", "testing", "ma", "polynomial", "fft", "random")


def defer_numpy_extras() -> None:
    """numpy loads these on first use, but importing scipy touches them all, which takes a tenth of a short build."""
    import numpy

    for name in _EXTRAS:
        if f"numpy.{name}" not in sys.modules and (spec := find_spec(f"numpy.{name}")) and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            sys.modules[spec.name] = module = module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(numpy, name, module)
