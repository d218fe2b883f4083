"""Respells what Newtonsoft.Json accepts as strict JSON, line for line, and leaves every fault in its place."""

import json
import re

from ... import limits
from ...problems import VsrtxError

_TOKEN = re.compile(
    r"""(?P<space>\s+)
      | (?P<comment>//[^\r\n]*|/\*.*?\*/)
      | (?P<string>"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+')
      | (?P<word>[\w$.+-]+)
      | (?P<unclosed>["'].*|/\*.*)
      | .""",
    re.VERBOSE | re.DOTALL,
)
_BARE_KEY = re.compile(r"[\w$]+")
_DECIMAL = re.compile(r"(-?)(?=\.?[0-9])([0-9]*)(\.[0-9]*)?([eE][+-]?[0-9]+)?")
_IN_STRING = re.compile(r'\\.|"', re.DOTALL)
_CAUSES = {
    "Expecting ',' delimiter": "a comma is missing before this, or a bracket is not matched.",
    "Expecting ':' delimiter": "a colon is missing after a name.",
    "Expecting property name": "a name should come here. Remove a stray comma, or put the name in quotes.",
    "Expecting value": "a value should come here. Text needs quotes, and true and false are in lower case.",
    "Unterminated string": "a quote is never closed.",
    "Invalid \\": "a backslash starts no known escape. Use / in paths.",
    "Extra data": "there is more text after the end. Look for one closing bracket too many.",
}


def rewritten(text: str, file: str = "") -> str:
    pieces: list[str] = []
    brackets: list[str] = []
    previous, comma_at = "", 0
    for token in _TOKEN.finditer(text):
        piece, kind = token[0], token.lastgroup
        if kind in ("space", "comment"):
            pieces.append("\n" * piece.count("\n") or " ")
            continue
        if kind == "string":
            piece = '"' + _IN_STRING.sub(_respelled_escape, piece[1:-1]) + '"'
        elif kind == "word":
            is_key = brackets[-1:] == ["{"] and previous in ("{", ",")
            piece = (f'"{piece}"' if _BARE_KEY.fullmatch(piece) else piece) if is_key else _value(piece)
        elif piece in ("{", "["):
            brackets.append(piece)
            if len(brackets) > limits.JSON_DEPTH:
                message = f"nests deeper than the limit of {limits.JSON_DEPTH}. Flatten it."
                raise VsrtxError(message, file=file, code="too-deep")
        elif piece in ("}", "]"):
            del brackets[-1:]
            if previous == ",":
                pieces[comma_at] = pieces[comma_at][:-1]
        elif piece == ",":
            comma_at = len(pieces)
            if previous == ":" or (previous in ("[", ",") and brackets[-1:] == ["["]):
                piece = "null,"
        pieces.append(piece)
        previous = token[0]
    # The game takes a file that lacks only its last brace, but a cut in a number or a name must not pass for one.
    if brackets == ["{"] and (previous in ("}", "]", ",") or previous[-1] in "\"'" or text[-1].isspace()):
        if previous == ",":
            pieces[comma_at] = pieces[comma_at][:-1]
        pieces.append("}")
    return "".join(pieces)


def cause(error: json.JSONDecodeError) -> str:
    if not error.doc[error.pos :].strip():
        return "it ends too early. It was cut off, or a closing bracket is missing."
    return next((cause for start, cause in _CAUSES.items() if error.msg.startswith(start)), f"{error.msg}.")


def _respelled_escape(escape: re.Match[str]) -> str:
    return {"\\'": "'", '"': '\\"'}.get(escape[0], escape[0])


def _value(word: str) -> str:
    if word == "undefined":
        return "null"
    if re.fullmatch("0[xX][0-9a-fA-F]{1,16}", word):
        return str(int(word, 16))
    if re.fullmatch("0[0-7]{1,22}", word):
        return str(int(word, 8))
    if re.match("0[0-9]", word):
        return f"?{word}"  # Not octal, so not a number at all.
    if decimal := _DECIMAL.fullmatch(word):
        sign, whole, fraction, exponent = decimal.groups("")
        return sign + (whole.lstrip("0") or "0") + (".0" if fraction == "." else fraction) + exponent
    return word
