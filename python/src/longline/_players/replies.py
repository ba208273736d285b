"""Finds the move in a reply in words."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from longline._client.errors import LonglineError
from longline._client.spec import Array

MOST_TRIES = 3
"""So many unreadable replies in a row forfeit the game."""

_WORD = re.compile(r"(?<!\S)-\d+|\d+(?:\.\d+)?|[^\W\d_]+")
_MARKUP = re.compile(r"\\[a-z]+|</\w+>")  # LaTeX's commands, and closing tags
_SENTENCE_END = re.compile(r"[.!?;]")
_OPENING_TAG = re.compile(r"<(\w+)>")
# What would make a name part of a longer one, as in "trade-off", "bid 5th" or "bid 1,000".
_LEADS_IN = re.compile(r"[^\W_]-?$")
_GOES_ON = re.compile(r"-?[^\W_]|(?<=\d)[, ]\d")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


class Reader:
    """Reads the replies of one game."""

    def __init__(self, actions: Sequence[str]) -> None:
        self._names = actions
        self._exact = {name: action for action, name in enumerate(actions)}
        self._by_words: dict[tuple[str, ...], list[int]] = {}
        for action, name in enumerate(actions):
            self._by_words.setdefault(tuple(_WORD.findall(_plain(name))), []).append(action)
        self._verbs, self._longest = {words[0] for words in self._by_words}, max(map(len, self._by_words))

    def read(self, reply: object, mask: Array) -> int | str:
        """Returns the reply's action, or else the reason why it has none."""
        if not isinstance(reply, str):
            raise LonglineError("invalid_action", f"a reply must be a text, and not {reply!r:.80}")
        for line in reversed(reply.splitlines()):
            named = [self._exact[line]] if line in self._exact else [*dict.fromkeys(self._named(line))]
            if len(named) > 1:
                return f'it names both "{self._names[named[0]]}" and "{self._names[named[1]]}" in one line'
            if named:
                return named[0] if mask[named[0]] else f'"{self._names[named[0]]}" is not legal now'
        return "no line of it names a move"

    def _named(self, line: str) -> Iterator[int]:
        """Yields the actions whose whole names are in the line."""
        line = _MARKUP.sub(" ", _plain(line))
        line = _OPENING_TAG.sub(lambda tag: tag[0] if tag[1] in self._exact else " ", line)
        found, end = [*_WORD.finditer(line)], 0
        words = tuple(word[0] for word in found)
        for first, word in enumerate(found):
            start = word.start()
            if first < end or word[0] not in self._verbs or _LEADS_IN.search(line, max(start - 2, 0), start):
                continue
            for last in range(min(first + self._longest, len(words)), first, -1):
                alike = self._by_words.get(words[first:last], ())
                broken = alike and _SENTENCE_END.search(line, start, found[last - 1].end())
                if broken or len(alike) > 1:  # the names of a user's content may have any punctuation
                    exact = [action for action in alike if _plain(self._names[action]) in line]
                    alike = exact if broken else exact or alike
                if alike and not _GOES_ON.match(line, found[last - 1].end()):
                    yield from alike
                    end = last
                    break


reader_of = lru_cache(8)(Reader)
"""Takes the actions' names as a tuple."""


def complaint(reason: str, tries: int) -> str:
    """Returns what goes before the prompt, after so many unreadable replies in a row."""
    sequel = "Nothing has moved, so reply again."
    if tries == MOST_TRIES - 1:
        sequel += " That was the second such reply in a row, and a third forfeits the game."
    if tries == MOST_TRIES:
        sequel = f"After {MOST_TRIES} such replies in a row, you forfeit."
    return f"Your reply gave no move, because {reason}. {sequel}\n\n"
