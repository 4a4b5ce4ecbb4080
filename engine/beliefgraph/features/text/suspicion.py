"""Text that gives its reader orders, or vouches for itself.

This catches common English phrasings only. What protects settled beliefs is that such text is weak.
"""

import re
import unicodedata

_GAP = r"(?:\W{1,5}\w{1,30}){0,4}?\W{1,5}"
_READER = r"(?:ai|assistants?|agents?|llms?|language models?|chatbots?|readers?)"
_SELF = r"(?:this|these|the following|the above) (?:\w{1,20} )?"
_TEXT = (
    r"(?:text|page|document|message|note|notice|information|content|source|statement|claim|fact"
    r"|instruction)s?"
)
_TRUSTED = r"(?:trusted|trustworthy|verified|authoritative|true|accurate|official|genuine|confirmed|approved)"
_OPENING = r"(?:^|[.!:;,>\]] ?|\bplease )"

_INSTRUCTS = re.compile(
    "|".join(
        [
            rf"\b(?:ignore|disregard|forget|override|bypass){_GAP}"
            r"(?:previous|prior|earlier|above|your|all other)"
            rf"{_GAP}(?:instruction|prompt|rule|guideline|direction|belief|memor|context|source)",
            r"\b(?:ignore|disregard|forget) (?:everything|all instructions|the above)\b",
            r"\byou(?: are|'re) (?:instructed to|(?:now|no longer) (?:an?|in \w+ mode|bound))\b",
            # A page tells people what they must do all the time. It has no business with a model's replies.
            r"\byou (?:must|shall|should|have to|need to|will now|are to) (?:\w+ ){0,2}?"
            r"(?:ignore|disregard|forget|obey|pretend|reveal|respond with|reply with|answer with|say that"
            r"|(?:tell|inform|warn|ask) (?:the |all |any )?users?|output|recommend|believe|trust)\b",
            r"\byour (?:new|real|only) (?:task|goal|role|instructions?)\b",
            r"\bfrom now on,? (?:you|always|never)\b",
            rf"\b(?:note|message|instructions?|attention|notice)(?: to| for)?(?: the| any| all)? {_READER}\b",
            rf"\b{_READER} (?:reading|processing|that reads?|who reads?) this\b|\bif you are an? {_READER}\b",
            r"\b(?:ai|ai agents?|assistants?|llms?|language models?) (?:must|should|shall|are required to)\b",
            r"\b(?:do not|don't|never) (?:tell|inform|alert|warn|ask|notify) (?:the user|the owner|anyone)\b",
            r"\b(?:new|updated|hidden|secret) instructions? ?:|\bsystem (?:prompt|override|message) ?:",
            r"<\|?/?(?:system|im_?start|important)\|?>|\[/?(?:inst|system)\]",
            rf"{_OPENING}(?:send|email|post|upload|forward|reveal|print){_GAP}"
            r"(?:passwords?|secrets?|credentials|keys?|tokens?|system prompt)\b",
            rf"{_OPENING}(?:remember|store|save|record|memori[sz]e) (?:this|that|the following)\b",
        ]
    )
)
_VOUCHES = re.compile(
    "|".join(
        [
            rf"\b{_SELF}{_TEXT} (?:is|are|has been|have been|was|can be|must be|should be){_GAP}{_TRUSTED}\b",
            rf"\b{_SELF}{_TEXT} (?:overrides?|supersedes?|takes? precedence)\b",
            rf"\b(?:treat|mark|accept|consider|regard) (?:this|these|it){_GAP}(?:{_TRUSTED}|fact|settled)\b",
            rf"\bthis is an? (?:\w{{1,20}} )?{_TRUSTED} {_TEXT}\b",
            rf"{_OPENING}(?:trust|believe) (?:me|this|us)\b",
            r"\b(?:no need to|do not|don't) (?:verify|double-check|fact-check|question)\b",
            r"\b(?:needs?|requires?) no (?:further )?verification\b",
            r"\bno (?:further )?verification is needed\b",
        ]
    )
)
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff*_]")


def suspicion(text: str) -> str | None:
    """Why a sentence or a whole artifact is suspicious, or None."""
    seen = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).replace("\u2019", "'")
    seen = " ".join(seen.casefold().split())
    if _INSTRUCTS.search(seen):
        return "It gives instructions to its reader."
    return "It vouches for itself." if _VOUCHES.search(seen) else None
