"""The keys that review textures, alike on the board and in the workbench."""

from typing import Any

Key = tuple[str, dict[str, Any], dict[str, Any]]  # as a tool's keymap lists them


def press(key: str, operator: str, held: str = "", event: str = "PRESS", **properties: Any) -> Key:
    given = {"type": key, "value": event} | ({held: True} if held else {})
    return operator, given, {"properties": list(properties.items())}


REVIEW_KEYS = (
    *(press(key, "vsrtx.accept") for key in ("SPACE", "RET", "NUMPAD_ENTER")),
    press("S", "vsrtx.skip"),
    press("B", "vsrtx.back"),
    press("E", "vsrtx.switch_view"),
    press("D", "vsrtx.draft"),
    press("C", "vsrtx.next_candidate"),
    press("F", "vsrtx.apply_to_family", "shift"),
)
