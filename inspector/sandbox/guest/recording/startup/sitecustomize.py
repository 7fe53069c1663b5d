"""Python imports this as it starts, since its folder is on PYTHONPATH. So child processes are recorded too."""

import importlib
import importlib.util
import os
import sys

_OLDEST = (3, 10)
_FAILED = 70


def _start() -> None:
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [path for path in sys.path if os.path.abspath(path) != here]
    if sys.version_info >= _OLDEST:
        spec = importlib.util.spec_from_file_location("boot", os.path.join(here, "..", "..", "boot.py"))
        assert spec is not None and spec.loader is not None
        boot = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(boot)
        boot.load("recording.main").start()


def _hand_over() -> None:
    """The environment may have a module of this name too."""
    ours = sys.modules.pop(__name__)
    if importlib.util.find_spec(__name__):
        importlib.import_module(__name__)
    else:
        sys.modules[__name__] = ours


try:
    _start()
except BaseException:
    # Python would go on, and run the program unwatched and unguarded.
    sys.excepthook(*sys.exc_info())
    os._exit(_FAILED)
_hand_over()
