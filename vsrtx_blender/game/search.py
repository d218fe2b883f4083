"""Finds targets by the words in their names, fast enough to run on every keystroke."""

import re
from collections.abc import Iterable


class SearchIndex:
    def __init__(self, targets: Iterable[str]) -> None:
        self._targets = {target.lower(): target for target in targets}
        self._shortest_first = sorted(self._targets, key=lambda name: (len(name), name))

    def find(self, query: str) -> list[str]:
        """The targets that hold every word, in any order and case; whole-word matches first, then short names.

        `*` in a word stands for any run of characters, and a word that starts with `-` must be absent.
        """
        words = query.lower().split()
        wanted = [word for word in words if not word.startswith("-")]
        names = self._shortest_first if wanted else list(self._targets)
        for word in wanted:
            names = _holding(names, word)
        for word in words:
            if word.startswith("-") and word != "-":
                unwanted = set(_holding(names, word[1:]))
                names = [name for name in names if name not in unwanted]
        if wanted:
            names = _whole_word_first(names, wanted[0])
        return [self._targets[name] for name in names]


def _holding(names: list[str], word: str) -> list[str]:
    if "*" not in word:
        return [name for name in names if word in name]
    # Each part takes its first place and keeps it, so that no word can send the search backtracking.
    pattern = "".join(f"(?>.*?{re.escape(part)})" for part in word.split("*"))
    return list(filter(re.compile(pattern).match, names))


def _whole_word_first(names: list[str], word: str) -> list[str]:
    text = re.escape(word)
    whole = list(filter(re.compile(f"{text}(?![a-z])(?<![a-z]{text})").search, names))
    return list(dict.fromkeys(whole + names))
