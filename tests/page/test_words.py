from pakt.dkoi.fold import fold
from pakt.methods.model import Share
from pakt.page.words import _pieces


def test_words_and_pairs_are_marked_where_they_voted():
    shares = [Share(word, 1, {}) for word in ("^ THE", "OIL", "OIL ROSE", "INTERNATIONA", "INTERNATIONA $")]
    pieces = _pieces(fold("The oil, rose and oil rose internationally"), shares)
    marked = [("THE", [0]), ("OIL", [1, 2]), ("ROSE", [2]), ("OIL", [1]), ("INTERNATIONALLY", [3, 4])]
    assert (pieces[1::2], pieces[::2]) == (marked, ["", " ", ", ", " AND ", " ROSE ", ""])
