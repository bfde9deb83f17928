"""The PL/I (F) compiler, the System/360 assembler and the linker."""
