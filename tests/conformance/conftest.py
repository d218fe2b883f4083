import numpy as np
import pytest


@pytest.fixture
def rig(blender, tmp_path):
    from tests.conformance.rig import Rig

    return Rig(tmp_path)


@pytest.fixture
def close(record_property):
    """Asserts a relative error, and records it for docs/fidelity.md. Values under `floor` count as that large."""

    def check(measured, expected, tolerance=0.01, floor=1e-4):
        expected = np.broadcast_to(expected, np.shape(measured))
        errors = np.abs(measured - expected) / np.maximum(np.abs(expected), floor)
        worst = np.unravel_index(errors.argmax(), errors.shape)
        record_property("error", float(errors[worst]))
        assert errors[worst] <= tolerance, f"at {worst}: measured {np.asarray(measured)[worst]}, not {expected[worst]}"

    return check
