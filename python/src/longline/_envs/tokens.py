"""Keeps tokens out of the pickles of Gymnasium's own vectors, which hold on to the arguments of their envs."""

from copy import deepcopy
from multiprocessing.context import get_spawning_popen
from typing import Any


class Token(str):
    """Pickles as None, except on its way to a worker process."""

    def __reduce__(self) -> tuple[Any, ...]:
        return (str, (str(self),)) if get_spawning_popen() else (type(None), ())

    def __repr__(self) -> str:
        return "'…'"

    def __deepcopy__(self, memo: Any) -> "Token":
        return self


class Arguments(dict[str, Any]):
    """Those of a registered id. Gymnasium copies them, and updates the copy with the user's."""

    def update(self, *others: Any, **arguments: Any) -> None:
        super().update(*others, **arguments)
        if isinstance(self.get("token"), str):
            self["token"] = Token(self["token"])

    def __deepcopy__(self, memo: Any) -> "Arguments":
        return Arguments(deepcopy(dict(self), memo))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)
