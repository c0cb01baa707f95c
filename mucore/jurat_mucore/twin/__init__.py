"""The NumPy twin of the C core: sections 1 to 6 of docs/spec/mucore.md, bit for bit."""

from .arithmetic import exp
from .rope import rotation
from .sampling import choose
from .transformer import Transformer

__all__ = ["Transformer", "choose", "exp", "rotation"]
