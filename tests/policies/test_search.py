import pytest

from harken import HarkenError

SHARED = "SHARE | We are sharing your location with partners."


@pytest.fixture
def search(workspace, write):
    workspace.add_policies(write("a.md", SHARED, "Our policies don’t cover C++ (or 100%) of it."), sector="news")
    workspace.add_policies(write("b.md", SHARED, "Shareholders relocate your office."), app="Moth")
    return lambda query, **options: workspace.search(query, **options).to_pylist()


@pytest.mark.parametrize("query", ["share locations", "LOCATION, shared", '"your location" partner'])
def test_words_match_in_any_form_and_boilerplate_is_shown_once(search, query):
    assert [(row["policies"], row["policy"], row["concerns"]) for row in search(query)] == [(2, "a.md", "SHARE")]


def test_the_query_stays_text(search):
    for query, count in {
        "c++": 1,
        "(or 100%)": 1,
        "don't policy": 1,
        ".*": 0,
        "'); --\\": 0,
        '"location your"': 0,
    }.items():
        assert len(search(query)) == count, query


def test_meaning_ranks_every_sentence_that_the_filters_let_through(search):
    found = search("relocate the office", by="meaning", limit=2)
    assert [row["sentence"] for row in found][:1] == ["Shareholders relocate your office."]
    assert len(found) == 2
    assert {row["policy"] for row in search("office", by="meaning", sector="NEWS")} == {"a.md"}
    assert [row["policy"] for row in search("office", by="meaning", app="moth", concern="share")] == ["b.md"]


def test_a_mistake_is_named(search):
    with pytest.raises(HarkenError, match=r'no sector "shops". The workspace has: news'):
        search("location", sector="shops")
    with pytest.raises(HarkenError, match="query is empty"):
        search(' " " ')
