"""From the syntax tree to the typed tree: PL/I's rules of meaning."""
