"""A System/360 assembler: IBM's syntax in free columns, with long names and no macros."""

from pakt.toolchain.assembler.passes import assemble

__all__ = ["assemble"]
