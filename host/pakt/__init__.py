"""PAKT: the 1981 text classifier, on an emulated System/360 and in Python."""
