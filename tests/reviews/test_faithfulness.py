import pytest

from harken.models.generator import Candidate
from harken.models.prompts import Issue, issues_target, parse_issues
from harken.models.review_models import review_models
from harken.reviews import issues
from harken.reviews.faithfulness import is_well_formed, keeps_direction, names_only_what_is_in

SELLING = Issue("Data Selling", "complaint", "selling")


@pytest.mark.parametrize(
    "review",
    [
        "they don't sell your data",
        "Great, it doesn’t sell my info",
        "An app that never sells anything",
        "Crashes a lot but they don't sell your data",
        "They don't sell your data. Get it if you want privacy",
        "Great app, never sells your data",
        "Does not share or sell data",
    ],
)
def test_a_denied_practice_is_not_asserted(review):
    assert not keeps_direction(SELLING, review)
    assert keeps_direction(Issue("No Data Selling", "praise", "selling"), review)


@pytest.mark.parametrize(
    "review",
    [
        "Don't sell my data!",
        "They say they don't sell data. Liars.",
        "I'll find an app that doesn't sell my data",
        "they sell it",
    ],
)
def test_demands_and_doubts_are_not_denials(review):
    assert keeps_direction(SELLING, review)


@pytest.mark.parametrize(
    ("label", "review", "faithful"),
    [
        ("Social Security Number Required", "Wants far too much about me", False),
        ("Social Security Number Required", "Asked for my SSN", True),
        ("Unneeded Camera Access", "Why does it need my contacts?", False),
        ("Location Tracking", "It always knows WHERE I am", True),
        ("Facebook Login Required", "You must sign up first", False),
        ("Excessive Permissions", "Asks for everything", True),
    ],
)
def test_a_label_names_only_data_that_the_review_mentions(label, review, faithful):
    assert names_only_what_is_in(label, review) is faithful


@pytest.mark.parametrize("label", ["", "Data Data Selling", "One Two Three Four Five", "Tracking And"])
def test_malformed_labels(label):
    assert not is_well_formed(label)


def test_targets_parse_back_with_their_capitals():
    written = [
        Issue("Photo ID Required", "complaint", "collection"),
        Issue("End-To-End Encryption", "praise", "security"),
    ]
    assert parse_issues(issues_target(written) + "; nonsense") == written


def test_choosing_passes_over_unfaithful_and_repeated_issues():
    candidates = [
        Candidate("complaint permissions unneeded camera access", 0.3),
        Candidate(
            "complaint permissions unneeded contacts access; complaint permissions unnecessary contacts access", 0.25
        ),
        Candidate("complaint permissions unneeded contacts access; complaint selling data selling", 0.22),
        Candidate("complaint selling data selling; complaint general spying", 0.1),
    ]
    chosen = issues.choose(candidates, "Why access my contacts? They sell that data.", review_models())
    assert [issue.name for issue in chosen] == ["Unneeded Contacts Access", "Data Selling"]


def test_a_review_with_no_faithful_candidate_gets_a_general_issue(monkeypatch):
    def only_flips(prompts, count):
        return [[Candidate("complaint selling data selling", 1.0)] for _ in prompts]

    monkeypatch.setattr(review_models().generator, "candidates", only_flips)
    assert issues.issues_of(["they don't sell your data"], review_models()) == [
        [Issue("Good Privacy", "praise", "general")]
    ]
