"""Where the exchange of prompts and replies stands in each env of a batch."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from longline._client.frames import RESIGN, Frame
from longline._client.spec import Array, Spec
from longline._players.replies import MOST_TRIES, complaint, reader_of
from longline._players.text import as_replies


class Dialogue(NamedTuple):
    """It never changes, so that an interrupted step can go back to the one before."""

    prompts: Array
    masks: Array
    asked: Array
    """The envs whose replies are read. One that is finished takes any."""
    unread: Mapping[int, tuple[int, str]]
    """By env: how many replies in a row were unreadable, and why the last one was."""
    waiting: Array
    """The envs that the step or reset under way leaves alone. They keep their prompts."""

    def hear(self, spec: Spec, replies: Any, only: Array | None) -> tuple["Dialogue", Array]:
        """Returns the dialogue during a step with these replies, and its actions."""
        replies, read = as_replies(replies, len(self.prompts)), reader_of(tuple(spec.actions)).read
        waiting = np.zeros(len(replies), bool) if only is None else ~only
        actions = np.zeros(len(replies), np.int64)
        unread = {env: slip for env, slip in self.unread.items() if waiting[env] and slip[0] < MOST_TRIES}
        for env in np.flatnonzero(self.asked & ~waiting).tolist():
            if isinstance(found := read(replies[env], self.masks[env]), str):
                tries = self.unread.get(env, (0, ""))[0] % MOST_TRIES + 1
                unread[env], actions[env], waiting[env] = (tries, found), RESIGN, tries < MOST_TRIES
            else:
                actions[env] = found
        return self._replace(unread=unread, waiting=waiting), actions

    def restart(self, only: Array | None) -> "Dialogue":
        """Returns the dialogue during a reset."""
        waiting = np.zeros(len(self.prompts), bool) if only is None else ~only
        return self._replace(unread={env: slip for env, slip in self.unread.items() if waiting[env]}, waiting=waiting)

    def unreadable(self) -> Array:
        flags = np.zeros(len(self.prompts), bool)
        flags[[*self.unread]] = True
        return flags

    def observations(self, texts: Array, envs: Array) -> Array:
        """Returns the texts, with the complaints of those envs before them."""
        texts = texts.copy()
        for env, (tries, reason) in self.unread.items():
            if envs[env]:
                texts[env] = complaint(reason, tries) + texts[env]
        return texts


def follow(before: Dialogue | None, frame: Frame, deals_at_once: bool) -> Dialogue:
    """Returns the dialogue at a frame. Each event is told once, so an env that has not moved keeps its prompt."""
    prompts, masks, asked = frame["prompts"].copy(), frame["action_mask"].copy(), ~frame.done | deals_at_once
    if before is None:
        return Dialogue(prompts, masks, asked, {}, np.zeros(len(prompts), bool))
    prompts[before.waiting] = before.prompts[before.waiting]
    return before._replace(prompts=prompts, masks=masks, asked=asked)


def legal_names(names: Sequence[str], masks: Array) -> Array:
    """Returns a list of names for each mask."""
    allowed = masks != 0
    flat = np.array(names, object)[np.flatnonzero(allowed) % len(names)].tolist()
    ends = np.count_nonzero(allowed, 1).cumsum().tolist()
    return np.fromiter((flat[start:end] for start, end in zip([0, *ends], ends, strict=False)), object, len(ends))
