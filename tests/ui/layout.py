"""Draws panels without a window, holding every call to what Blender's own layout takes."""

import functools
from types import SimpleNamespace

import bpy

_LAYOUT = bpy.types.UILayout.bl_rna


class _Arguments:
    """What `layout.operator` returns."""

    def __init__(self, rna):
        vars(self)["_rna"] = rna

    def __setattr__(self, name, value):
        prop = self._rna.properties[name]
        if prop.type == "ENUM" and len(prop.enum_items) and not prop.is_enum_flag:
            assert value in prop.enum_items, f"{self._rna.identifier}.{name} takes no {value!r}"


class Layout:
    def __init__(self):
        vars(self).update(operators=[], properties=[], labels=[])

    def __setattr__(self, name, value):
        assert name in _LAYOUT.properties, f"a layout has no {name}"

    def __getattr__(self, name):
        if name in _LAYOUT.properties:
            return _LAYOUT.properties[name].default
        return functools.partial(self._call, _LAYOUT.functions[name])

    def _call(self, function, *positional, **named):
        inputs = {parameter.identifier: parameter for parameter in function.parameters if not parameter.is_output}
        required = [name for name, parameter in inputs.items() if parameter.is_required]
        assert len(positional) <= len(required), f"{function.identifier} takes the rest by keyword"
        given = dict(zip(required, positional, strict=False)) | named
        assert set(required) <= set(given) <= set(inputs), f"{function.identifier} does not take {list(given)}"
        for name, value in given.items():
            if inputs[name].type == "ENUM" and len(inputs[name].enum_items):
                assert value in inputs[name].enum_items, f"{function.identifier} has no {name} {value!r}"
        if given.get("text"):
            self.labels.append(given["text"])
        if "property" in given and "data" in given:
            name = given["property"]
            assert name[2:-2] in given["data"] if name.startswith("[") else name in given["data"].bl_rna.properties
            self.properties.append(name)
        if "listtype_name" in given:
            assert hasattr(bpy.types, given["listtype_name"])
        if "operator" in given:
            category, name = given["operator"].split(".")
            self.operators.append(given["operator"])
            return _Arguments(getattr(getattr(bpy.ops, category), name).get_rna_type())
        return (self, self) if function.identifier in ("panel", "panel_prop") else self


class _Panel(SimpleNamespace):
    def __getattr__(self, name):
        member = getattr(self.kind, name)
        return functools.partial(member, self) if callable(member) and not hasattr(member, "__self__") else member


def drawn(panel, context=None):
    """The layout after `panel` has drawn on it; empty if its poll says no."""
    layout, context = Layout(), context or bpy.context
    if getattr(panel, "poll", lambda _: True)(context):
        for method in ("draw_header", "draw"):
            if hasattr(panel, method):
                getattr(panel, method)(_Panel(layout=layout, kind=panel), context)
    return layout
