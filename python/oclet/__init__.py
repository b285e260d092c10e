"""Run OpenCL kernels and parallel algorithms on NumPy's arrays. Start with Context."""
from ._classes import Error, Local, Table
from ._core import Buffer, Context, Device, Event, Kernel, Program, Queue, __version__, devices
from ._elements import declare

__all__ = ["Buffer", "Context", "Device", "Error", "Event", "Kernel", "Local", "Program", "Queue", "Table",
           "__version__", "declare", "devices"]
