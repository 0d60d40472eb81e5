"""Arrays as text for a page. Its script undoes this with `unpack`."""

import base64
import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from minesmith.circuits.circuit import Circuit

# What is sent to the script as JSON.
Data = dict[str, Any]


def packed(values: ArrayLike, kind: Any = "<i4") -> str:
    return base64.b64encode(zlib.compress(np.asarray(values, kind).tobytes(), 6)).decode()


def packed_gates(circuit: Circuit) -> str:
    """Three numbers a gate: whether it is an XOR, and its operands."""
    return packed([(gate.operator == "xor", gate.left, gate.right) for gate in circuit.gates])
