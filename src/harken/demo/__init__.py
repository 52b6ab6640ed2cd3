"""The bundled sample. Every app, review and policy in it is invented."""

from pathlib import Path

DEMO_REVIEWS = Path(__file__).parent / "data" / "reviews.csv"
DEMO_POLICIES = Path(__file__).parent / "data" / "policies"
