"""PAKT in numpy: the same rules and arithmetic as the PL/I, without the machine's limits."""
