"""Decides what a pack's material files must say, so that each texture resolves to exactly the artist's scalars."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce

from ...authoring.json_patching import Patch, patched
from ...contract.library import Library
from ...contract.rules import Rule, pattern_matches
from ...contract.scalars import CONTRACT_VERSION, EMITTER_COLOURS, Scalars, merged
from ...game.formats.textures import texture_at
from ...problems import VsrtxError
from ..storage.files import PackFiles
from ..storage.records import Record, Records, path_in_pack, text_digest


@dataclass
class Placement:
    """Where one texture's scalars go."""

    scalars: Scalars = field(default_factory=dict)  # in a rule of ours
    pattern: str = ""
    amended: Scalars = field(default_factory=dict)
    unamended: Scalars = field(default_factory=dict)
    amendments: list[tuple[Rule, Patch]] = field(default_factory=list)  # to hand-written rules
    otherwise: Scalars = field(default_factory=dict)  # what all other rules give
    kept: dict[str, bytes] = field(default_factory=dict)


class PackRules:
    """`library` has the pack, if there is one yet, at `rank`, after everything else."""

    def __init__(self, library: Library, rank: int, files: PackFiles, old: Records) -> None:
        self._library = library
        self._rank = rank
        self._files = files
        self._old = old
        self._ours = {name.split("/")[1]: name for name in old.files if name.startswith("assets/") and name in files}
        self.pristine = {name for name in self._ours.values() if text_digest(files.read(name)) == old.files[name]}
        self._patches: dict[str, dict[str, Patch]] = defaultdict(lambda: defaultdict(Patch))  # by file, then pattern

    def place(
        self, texture: str, scalars: Scalars, along: Collection[str], seen: Scalars, repaints: bool, overwrite: bool
    ) -> Placement:
        """Those `along` only keep what the texture had, so the pack's hand-written rules outrank them."""
        path = texture.partition(":")[2]
        old = self._old.textures.get(texture) or Record()
        rules = [
            self._without_ours(rule, path, old)
            for rule in self._library.rules.matching(texture)
            if rule.rank == self._rank or not repaints
        ]
        placement = Placement(otherwise=reduce(merged, (rule.scalars for rule in rules), {}))
        wanted = {k: value for k, value in scalars.items() if not (k in along and _in_slot(placement.otherwise, k))}
        own_rules = [rule for rule in rules if rule.rank == self._rank and rule.pattern in (path, old.pattern)]
        for name, value in old.amended.items():
            for rule in own_rules if not _in_slot(wanted, name) else ():
                if rule.scalars.get(name) == value and (original := _in_slot(old.unamended, name)):
                    placement.amendments.append((rule, Patch({name: None} | original)))
        rivals = [rule for rule in rules if rule not in own_rules and self._outranks(rule, path, wanted)]
        if rivals:
            return replace(placement, scalars=wanted, pattern=self._pattern_above(rivals[-1], texture))

        for name, value in wanted.items():
            holders = [(rule, held) for rule in own_rules if (held := _in_slot(rule.scalars, name))]
            if not holders:
                placement.scalars[name] = value
            for rule, held in holders:
                is_ours = held == _in_slot(old.amended, name)
                if held == {name: value} and not is_ours:
                    continue
                if not (is_ours or held == _in_slot(seen, name) or overwrite or rule is not holders[-1][0]):
                    message = f"rule {rule.pattern!r} sets {json.dumps(held)}, which you have not seen. Choose a side "
                    message += "under Conflicts, or Overwrite (--overwrite), which keeps a copy."
                    raise VsrtxError(message, file=rule.file, code="changed-outside")
                placement.amended[name] = value
                placement.unamended |= _in_slot(old.unamended, name) if is_ours else held
                if held != {name: value}:
                    placement.amendments.append((rule, Patch(dict.fromkeys(held) | {name: value})))
                    placement.kept |= (
                        {} if is_ours else {"rule.json": material_file_bytes({rule.pattern: rule.scalars})}
                    )
        return placement

    def accept(self, texture: str, placement: Placement) -> None:
        domain, _, path = texture.partition(":")
        for rule, patch in placement.amendments:
            self._patches[path_in_pack(rule.location)][rule.pattern].update(patch)
        if domain not in self._ours or self._ours[domain] in self.pristine:
            return
        old, patches = self._old.textures.get(texture) or Record(), self._patches[self._ours[domain]]
        for rule in self._library.rules.matching(texture) if old.scalars else ():
            if self._is_ours(rule, path, old):
                ours = [name for name, value in rule.scalars.items() if old.scalars.get(name) == value]
                patches[rule.pattern].update(dict.fromkeys(ours))
        if placement.scalars:
            patches[placement.pattern or path].update(placement.scalars)

    def contents(self, new: Records, mod_id: str) -> dict[str, bytes | None]:
        """Each material file to write or remove. Enters ours in `new`."""
        contents: dict[str, bytes | None] = {}
        by_domain: dict[str, dict[str, Scalars]] = defaultdict(dict)
        for texture, record in new.textures.items():
            domain, _, path = texture.partition(":")
            if record.scalars:
                by_domain[domain][record.pattern or path] = record.scalars
        for domain, name in self._ours.items():
            if name in self.pristine:
                contents[name] = None
            else:  # touched by hand, so from now on it is patched and never written afresh
                new.files[name] = self._old.files[name]
                by_domain.pop(domain, None)
        for name, patches in self._patches.items():
            if patches and name not in contents:
                contents[name] = patched(
                    self._files.read(name) or b"", Patch(materials=Patch(patches)), self._files.shown(name)
                )
        for domain, rules in by_domain.items():
            name = next(name for name in self._names_for(domain, mod_id) if name in contents or name not in self._files)
            contents[name] = data = material_file_bytes(rules)
            new.files[name] = text_digest(data)
        return contents

    def _names_for(self, domain: str, mod_id: str) -> Iterator[str]:
        """A file of the same name in another mod would replace ours whole, or ours it."""
        for number in range(1, 1000):
            location = f"{domain}:materials/{mod_id}{f'-{number}' if number > 1 else ''}.json"
            taken = any(file.rank != self._rank for file in self._library.assets.versions(location))
            if not taken and path_in_pack(location) not in self._patches.keys() - self._ours.values():
                yield path_in_pack(location)

    def _is_ours(self, rule: Rule, path: str, old: Record) -> bool:
        in_our_file = rule.rank == self._rank and path_in_pack(rule.location) == self._ours.get(rule.domain)
        return in_our_file and rule.pattern == (old.pattern or path)

    def _without_ours(self, rule: Rule, path: str, old: Record) -> Rule:
        if not self._is_ours(rule, path, old):
            return rule
        return replace(
            rule, scalars={key: value for key, value in rule.scalars.items() if old.scalars.get(key) != value}
        )

    def _outranks(self, rule: Rule, path: str, wanted: Scalars) -> bool:
        """A tie with an earlier origin goes to us. One inside the pack would hang on file names."""
        strong = rule.specificity > len(path) or (rule.specificity == len(path) and rule.rank == self._rank)
        return strong and any(_in_slot(rule.scalars, name) not in ({}, {name: wanted[name]}) for name in wanted)

    def _pattern_above(self, rival: Rule, texture: str) -> str:
        """Each `**/` stands for no folder here, and its slash counts as one more literal character."""
        domain, _, path = texture.partition(":")
        folders = path.split("/")
        for depth in reversed(range(len(folders))):
            pattern = "/".join([*folders[:depth], *["**"] * (rival.specificity - len(path) + 1), *folders[depth:]])
            others = (texture_at(location) for location in self._library.assets.under("textures/", domain))
            if not any(other != texture and pattern_matches(pattern, other.partition(":")[2]) for other in others):
                return pattern
        message = f"rule {rival.pattern!r} is as specific as any rule for {texture} alone can be, so it would "
        raise VsrtxError(message + "override your values. Make it less specific.", file=rival.file, code="outranked")


def _in_slot(scalars: Scalars, name: str) -> Scalars:
    return {key: scalars[key] for key in (EMITTER_COLOURS if name in EMITTER_COLOURS else (name,)) if key in scalars}


def material_file_bytes(rules: dict[str, Scalars]) -> bytes:
    lines = ",\n".join(f"    {json.dumps(pattern)}: {json.dumps(rules[pattern])}" for pattern in sorted(rules))
    return f'{{\n  "contract": "{CONTRACT_VERSION}",\n  "materials": {{\n{lines}\n  }}\n}}\n'.encode()
