"""Joins the shifts and masks by which a field of a word becomes an offset in a table."""

from pakt.toolchain.pli.ir.model import Function, Value, const, wrapped
from pakt.toolchain.pli.optimise.refine import power_of_two


def merge_masks(function: Function) -> None:
    """(x & m) >> r << s takes one shift and one mask."""
    users = function.users()
    for block in function.blocks:
        for product in list(block.body):
            left = power_of_two(product.args[1]) if product.op == "mul" and not product.checked else None
            shifted = product.args[0] if left else None
            if not left or not shifted or shifted.op != "sar" or len(users[shifted]) > 1:
                continue
            source, right, mask = shifted.args[0], shifted.args[1].constant or 0, -1
            if source.op == "and" and source.args[1].op == "const" and len(users[source]) == 1:
                source, mask = source.args[0], source.args[1].number
            if left <= right < 32 and (mask != -1 or left == right):
                moved = block.insert(Value("sar", [source, const(right - left)]), product)
                product.op, product.args = "and", [moved, const(wrapped(mask >> right << left))]
