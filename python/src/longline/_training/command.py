"""The command `longline train`."""

import tyro

from longline._training.run import train
from longline._training.settings import Settings, flag


def main(args: list[str]) -> None:
    style = tyro.conf.FlagCreatePairsOff, tyro.conf.DisallowNone
    parsed = tyro.cli(Settings, prog="longline train", args=args, config=style)
    # The other flags' defaults depend on the game, or on the run that is resumed.
    typed = {word.partition("=")[0].replace("_", "-") for word in args}
    train(**{name: value for name, value in vars(parsed).items() if flag(name) in typed})
