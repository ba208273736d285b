"""The command `longline`. The trainer is in Python, and all else is the bundled binary's."""

import os
import signal
import subprocess
import sys

from longline._client.binary import BINARY
from longline._client.errors import LonglineError, extra


def main() -> None:
    if sys.argv[1:2] == ["train"]:
        _train(sys.argv[2:])
    elif os.name == "nt":  # exec there returns to the shell at once
        # The console sends Ctrl-C to the command too, which must be left to save and stop by itself.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call([BINARY, *sys.argv[1:]]))
    else:
        os.execv(BINARY, ["longline", *sys.argv[1:]])


def _train(args: list[str]) -> None:
    try:
        with extra("train"):
            from longline._training import command

        command.main(args)
    except LonglineError as error:
        sys.exit(f"longline: {error.message}")
    except (ModuleNotFoundError, OSError) as error:
        sys.exit(f"longline: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


if __name__ == "__main__":
    main()
