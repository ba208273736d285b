"""The command `longline train`."""

import tyro

from longline._training.run import train
from longline._training.settings import Settings, flag, refusal


def main(args: list[str]) -> None:
    args = ["--game", *args] if args and not args[0].startswith("-") else args  # as the other commands take it
    typed = [word.partition("=")[0].replace("_", "-") for word in args]
    for name in "--url", "--test-against":
        if typed.count(name) > 1:
            raise refusal(f"give {name} once, with all its values after it")
    style = tyro.conf.FlagCreatePairsOff, tyro.conf.DisallowNone
    parsed = tyro.cli(Settings, prog="longline train", args=args, config=style)
    # The other flags' defaults depend on the game, or on the run that is resumed.
    train(**{name: value for name, value in vars(parsed).items() if flag(name) in typed})
