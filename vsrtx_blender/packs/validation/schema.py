"""A JSON Schema for material files, from the table of scalars."""

import json
import math
from collections.abc import Iterable
from typing import Any

from ...contract.scalars import CLASSES, CONTRACT_VERSION, EMITTER_COLOURS, FIELDS, Field


def material_schema() -> str:
    rule = _object(FIELDS.values()) | {"not": {"required": list(EMITTER_COLOURS)}}
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Material file, contract {CONTRACT_VERSION}",
        "type": "object",
        "required": ["contract", "materials"],
        "properties": {
            "contract": {"description": "The version that the file targets", "type": "string", "pattern": r"^1\.\d+$"},
            "materials": {
                "description": "Rules by path under textures/. * stays within a folder, and ** crosses folders",
                "type": "object",
                "additionalProperties": rule,
            },
        },
    }
    return json.dumps(schema, indent=2) + "\n"


def _object(fields: Iterable[Field]) -> dict[str, Any]:
    properties = {field.name: {"title": field.label, "description": field.help} | _value(field) for field in fields}
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _value(field: Field) -> dict[str, Any]:
    limits = {"exclusiveMinimum" if field.above_low else "minimum": field.low, "maximum": field.high}
    number = {"type": "number"} | {name: limit for name, limit in limits.items() if math.isfinite(limit)}
    kinds: dict[str, dict[str, Any]] = {
        "class": {"enum": list(CLASSES)},
        "flag": {"type": "boolean"},
        "number": number,
        "colour": {"type": "array", "items": number, "minItems": 3, "maxItems": 3},
        "object": _object(field.parts) | {"required": [part.name for part in field.parts]},
    }
    return kinds[field.kind]
