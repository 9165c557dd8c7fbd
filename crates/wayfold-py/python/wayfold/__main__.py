"""The `wayfold` command."""

import signal
import sys

from . import _core


def main() -> None:
    # Python's own handler would run only once the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_core.main(["wayfold", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
