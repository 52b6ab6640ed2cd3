import pytest

from harken.policies.legibility import why_unreadable
from harken.policies.sentences import sentences_of_text

GERMAN = "Wir speichern Ihre Notizen nur so lange, wie Sie ein Konto bei uns haben. "


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no text"),
        ("<html><body><div id=app></div><script>start()</script></body></html>", "JavaScript"),
        ("Please enable JavaScript to use this site.", "JavaScript"),
        ("Just a moment...\nVerify you are human. Please enable cookies.", "bot check"),
        ("<div role=dialog><p>We use cookies to improve your visit.</p><button>Accept</button></div>", "banner"),
        ("<h1>404</h1><p>Sorry, we looked everywhere.</p><a href=/p>Privacy Policy</a>", "error page"),
        ("Our bakery opens at six. Try the rye loaf.\nPrivacy Policy", "not a policy"),
        (GERMAN * 3, '"de"'),
        ("私たちはお客様の個人情報を第三者に販売しません。", '"ja"'),
    ],
)
def test_what_is_not_a_policy(text, cause):
    assert cause in why_unreadable(sentences_of_text(text))


@pytest.mark.parametrize(
    "text",
    [
        "Moth collects nothing. Your notes stay on your phone.",
        "Only the registrar may give out student information.",
        "Nothing you type ever leaves your device.",
        "We use cookies to count visits. We never sell your data. If you do not accept this, write to us.",
        "We use cookies to keep you signed in. They expire after a day.",
        "We collect your IP address to check that you are human. We never sell it.",
        "We never sell your data. Write to 404 Lamp Street, or call 503-555-0100.",
        GERMAN + "We keep your personal data only while you have an account with us.",
    ],
)
def test_a_short_policy_is_readable(text):
    assert why_unreadable(sentences_of_text(text)) is None
