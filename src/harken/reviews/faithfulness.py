"""Checks that a generated label says only what its source says."""

import re
from functools import lru_cache

from harken.models.prompts import Issue

# What a label may name, and the words of which its source must have one.
_EVIDENCE = {
    r"social security|ssn": r"social|\bssn|\bss\b|\bsin\b|\bssi\b|\bsoc\b",
    r"location|gps": r"locat|locac|\bloc\b|gps|\bwhere|\bgeo|\bmaps?\b|address|position|route|movement|\bcity|"
    r"nearby|\bzip",
    r"contacts": r"contac|contat|address ?book|phone ?book|friend|numbers",
    r"camera": r"cam|lens|selfie|watch|video|record|\bsee",
    r"microphone|audio|voice": r"mic|listen|hear|audio|voice|record|convers|talk|speak|spoke|\bsa(y|id)|eaves|"
    r"sound|mute",
    r"photos?|pictures?|gallery": r"photo|foto|pic|image|galler|selfie|album|camera|media|nude|\bdp\b|\bi\.?d\b|"
    r"licen|passport",
    r"videos?": r"vid|record|footage|clip|reel|cam|film",
    r"phone number": r"number|phone|mobile|cell|\bnum|\bno\b|#",
    r"calls?": r"call|dial|phone",
    r"sms": r"sms|text|messag|msg",
    r"email": r"mail",
    r"card": r"card|credit|debit|\bcc\b|visa|payment",
    r"bank|financial": r"bank|financ|account|card|money|payment|income|salary|credit|transaction|invest|trad|"
    r"spend|tax|worth",
    r"id|passport|license": r"\bid|\bi\.d|licen|passport|document|aadh|adhar|\bpan\b|kyc|imei|\bdl\b|verif",
    r"birth|birthday|age": r"birth|\bdob\b|b-?day|\bage|\bold\b|minor|year",
    r"health|medical": r"health|medic|period|cycle|therap|mental|heart|weight|sleep|pregnan|symptom|doctor|"
    r"fitness|mood|hipp?a",
    r"biometric|fingerprint|face|facial|selfie": r"biometr|finger|fac(e|ial)\b|selfie|touch ?id|faceid|thumb|"
    r"(pic|photo|video)\w* of",
    r"passwords?": r"pass|\bpw|credential|log ?in|\bpin\b",
    r"calendar": r"calend",
    r"bluetooth": r"blue ?tooth|\bbt\b",
    r"clipboard": r"clip ?board|past(e|ing)|cop(y|ie)",
    r"storage|files?": r"stor|file|\bsd\b|memory|folder|media|document|usb|sav(e|ing)|local|cloud|device|phone",
    r"browsing|browser": r"brows|site|\bweb|search|internet|history|online",
    r"address": r"add?ress|\bip\b|mail|\blive|home",
    r"name": r"name",
    r"ip": r"\bip\b",
    r"facebook": r"face ?book|\bfb\b|\bmeta\b",
    r"google": r"google|gmail|\bg\+",
}
_CHECKS = [(re.compile(rf"\b(?:{named})\b"), re.compile(evidence)) for named, evidence in _EVIDENCE.items()]

# A practice as labels name it, and as reviews do.
_PRACTICES = {
    r"selling|monetization": r"sell|sold",
    r"sharing": r"shar(?:e|ing)",
    r"tracking": r"track",
    r"collection|harvesting|mining": r"collect|harvest",
    r"spying|spyware": r"spy|spies",
    r"theft": r"steal",
}
# "Don't sell my data" is a demand; with a subject, or in the third person, it is a denial.
_DENIAL = re.compile(
    r"(?:\b(?:they|it|app|apps|that|which|who|devs?|developers?|company) (?:\w+ly |also |just )?"
    r"(?:do not|don'?t|won'?t|will not|never|are not|aren'?t|is not|isn'?t)|\bdoes not|\bdoesn'?t)"
    r" (?:ever |even |\w+ or )?$"
)
_CLAUSE_END = re.compile(r"[.!?;\n]|\bbut\b")
# Before a denial, these make it a claim or a wish; after it, these take it back.
_HEARSAY = re.compile(
    r"\b(?:say\w*|said|claim\w*|promis\w+|pretend\w*|suppos\w+|wish|hope\w*|if|unless|until|believe|think|yeah|sure|"
    r"want|find|another|other|switch\w*|prefer|rather|nothing|anyone|anything|not like)\b"
)
_RETORT = re.compile(r"\b(?:lies?|lying|liars?|they (?:just|do\b(?! not))|yeah right|my (?:ass|foot))")
_DANGLING = {"and", "or", "of", "to", "no", "for", "from", "with", "without", "by", "the"}
_NEGATED_LABEL = re.compile(r"\b(?:no|not|minimal|protection|blocking|cannot|broken|request)\b")


def names_only_what_is_in(label: str, source: str) -> bool:
    """False if the label names a kind of data, or a company, that the source never mentions."""
    source = source.lower()
    return all(evidence.search(source) for evidence in _evidence_needed(label))


@lru_cache(maxsize=10_000)
def _evidence_needed(label: str) -> list[re.Pattern[str]]:
    return [evidence for named, evidence in _CHECKS if named.search(label.lower())]


def keeps_direction(issue: Issue, review: str) -> bool:
    """False if the issue asserts a practice that the review only ever denies ("they don't sell your data")."""
    label, review = issue.name.lower(), review.lower().replace("’", "'")
    if _NEGATED_LABEL.search(label):
        return True
    for named, said in _PRACTICES.items():
        if re.search(named, label):
            mentions = list(re.finditer(rf"(?:{said})\w*", review))
            if mentions and all(_is_denied(review, mention) for mention in mentions):
                return False
    return True


def _is_denied(review: str, mention: re.Match[str]) -> bool:
    clause = _CLAUSE_END.split(review[max(0, mention.start() - 100) : mention.start()])[-1]
    denies = _DENIAL.search(clause) or (clause.endswith("never ") and mention[0].endswith("s"))
    return bool(denies) and not _HEARSAY.search(clause) and not _RETORT.search(review[mention.end() :][:80])


def is_well_formed(label: str) -> bool:
    words = label.lower().replace("/", " or ").split()
    starts = {word[:6] for word in words}  # "Required Account Requirements" says one thing twice
    return 0 < len(words) <= 4 and len(starts) == len(words) and words[-1] not in _DANGLING
