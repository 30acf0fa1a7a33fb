"""Mends for English, and for other tools' spellings, typed where the language was wanted."""

import re

_MENDS = {
    r"\bindependent\b": "To say so, write `independent(A, B)`.",
    r"exclusive\b|\bdisjoint\b": "To say so, write `exclusive(A, B)`.",
    r"\bexhaustive\b": "To say that exactly one happens, write `partition(A, B, C)`.",
    r"^(find|what|calculate|compute|solve|determine|evaluate|print)\b": "To ask a question, write `ask P(A)`.",
    r"^to [0-9]": "Write odds as `2 : 3`.",
    r"^x [0-9]": "For times, write `*`.",
    r"^(comb|choose|ncr|binom)\b": "The ways to choose r of n are `C(n, r)`.",
    r"^npr$": "The ways to choose r of n in order are `perm(n, r)`.",
    r"^(variance|std|stdev|expect\w*)$": "Write `E(X)`, `Var(X)` or `SD(X)`.",
}


def prose_mend(text: str) -> str:
    return next((mend for pattern, mend in _MENDS.items() if re.search(pattern, text, re.IGNORECASE)), "")
