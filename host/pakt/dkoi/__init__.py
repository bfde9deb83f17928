"""DKOI: the code table, folding, and decks of 80-column cards."""
