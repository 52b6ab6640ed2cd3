"""Count how often each word of a labelled issue is also in its review, for choosing among the generator's candidates.

python -m training.copy_rates
"""

import json
from collections import Counter

from harken.reviews.grounding import word_starts
from training.paths import WEIGHTS
from training.review_data import labelled_reviews

LEAST_RATE = 0.5
COPY_RATES = WEIGHTS / "generator" / "copy_rates.json"


def main() -> None:
    used: Counter[str] = Counter()
    copied: Counter[str] = Counter()
    for row in labelled_reviews().query("privacy == 1 and not held_out").itertuples():
        in_review = word_starts(row.text)
        for issue in row.issues:
            used.update(words := word_starts(issue["issue"]))
            copied.update(words & in_review)
    rates = {word: round((copied[word] + 0.5) / (uses + 1), 2) for word, uses in sorted(used.items())}
    COPY_RATES.write_text(
        json.dumps({word: rate for word, rate in rates.items() if rate > LEAST_RATE}), encoding="utf-8"
    )


if __name__ == "__main__":
    main()
