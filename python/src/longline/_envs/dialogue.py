"""Where the exchange of prompts and replies stands in each env of a batch."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from longline._client.frames import RESIGN, Frame
from longline._client.spec import Array, Spec
from longline._players.replies import MOST_TRIES, complaint, reader_of
from longline._players.text import as_replies


class Dialogue(NamedTuple):
    """What it takes to read each env's next reply. It is immutable, so an interrupted step can restore the last one."""

    masks: Array
    asked: Array
    """The envs whose replies are read. One that is finished takes any."""
    unread: Mapping[int, tuple[int, str]]
    """By env: how many replies in a row were unreadable, and why the last one was."""
    seqs: list[int] | None
    """Those of the frame that it is of, or None while a step or reset is under way."""

    def read(self, spec: Spec, replies: Any, only: Array | None) -> tuple["Dialogue", Array, Array]:
        """Returns the dialogue during a step with these replies, its actions, and the envs that take them."""
        replies, read = as_replies(replies, len(self.masks)), reader_of(tuple(spec.actions)).read
        moving = np.ones(len(replies), bool) if only is None else only.copy()
        actions, unread = np.zeros(len(replies), np.int64), dict(self.leave(only).unread)
        for env in np.flatnonzero(self.asked & moving).tolist():
            if isinstance(found := read(replies[env], self.masks[env]), str):
                tries = self.unread.get(env, (0, ""))[0] % MOST_TRIES + 1
                unread[env], actions[env], moving[env] = (tries, found), RESIGN, tries == MOST_TRIES
            else:
                actions[env] = found
        return self._replace(unread=unread, seqs=None), actions, moving

    def leave(self, only: Array | None) -> "Dialogue":
        """Returns the dialogue during a step or reset of those envs. The others keep counts below a forfeit."""
        left_out = {} if only is None else {env: slip for env, slip in self.unread.items() if not only[env]}
        return self._replace(unread={env: slip for env, slip in left_out.items() if slip[0] < MOST_TRIES}, seqs=None)

    def unreadable(self) -> Array:
        flags = np.zeros(len(self.masks), bool)
        flags[[*self.unread]] = True
        return flags

    def observations(self, prompts: Array, envs: Array) -> Array:
        """Returns the prompts, with the complaints of those envs before them."""
        prompts = prompts.copy()
        for env, (tries, reason) in self.unread.items():
            if envs[env]:
                prompts[env] = complaint(reason, tries) + prompts[env]
        return prompts


def follow(before: Dialogue | None, frame: Frame, deals_at_once: bool) -> Dialogue:
    """Returns the dialogue at a frame. If an interrupted call has led there, the counts start again."""
    seqs = [*frame.place.seqs]
    unread = before.unread if before and before.seqs in (None, seqs) else {}
    return Dialogue(frame["action_mask"].copy(), ~frame.done | deals_at_once, unread, seqs)


def legal_names(names: Sequence[str], masks: Array) -> Array:
    """Returns a list of names for each mask."""
    allowed = masks != 0
    flat = np.array(names, object)[np.flatnonzero(allowed) % len(names)].tolist()
    ends = np.count_nonzero(allowed, 1).cumsum().tolist()
    return np.fromiter((flat[start:end] for start, end in zip([0, *ends], ends, strict=False)), object, len(ends))
