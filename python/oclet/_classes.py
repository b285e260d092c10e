"""The classes that hold no handle."""
from typing import NamedTuple, SupportsIndex

from numpy.typing import ArrayLike


class Error(Exception):
    """A call or a command failed.

    `status` is the library's, such as "OCLET_ERROR_BUILD". `cl_code` is the driver's, or 0 if it reported nothing.
    """

    __module__ = "oclet"

    def __init__(self, message: str, status: str, cl_code: int = 0) -> None:
        super().__init__(message, status, cl_code)
        self.status = status
        self.cl_code = cl_code

    def __str__(self) -> str:
        return str(self.args[0])


class Local(NamedTuple):
    """A kernel's argument: local memory for so many elements of the parameter's type."""

    size: SupportsIndex


class Table(NamedTuple):
    """An input that an expression reads at any index, as t(k) or t(row, column)."""

    array: ArrayLike
