"""Warledger's English, put into a game's own words."""

import re
from collections.abc import Sequence
from functools import cache

from warledger._values.typed_text import STANDARD_WORD, TypedText
from warledger_rules.mechanisms import Words

_OPENS_A_SENTENCE = r"(?:^|[.!?:·•>\n]|#\d+)\s*$"
_NOT_PROSE = "|".join(
    (
        r"\+?`[^`\n]*`",
        r'(?<!\w)"[^"\n]*"',
        r"(?<![\w`/.-])warledger [a-z-][^\n]*",
        r"(?<!\S)\S+\.(?:toml|json)(?:, [\w -]+)+:",  # A place in a file, by its keys.
        r"(?<!\S)\S+ = \S+",  # A setting.
        r"(?<!\S)[\w-]+\.[\w.-]+ (?:\S+ )?→ \S+",  # A change to one.
        r"(?<!\S)\S*(?:[/\\=_]|\w\.\w|-\w)\S*",  # A path, a flag, a rule's id or a key.
        r"Unit, Model, Count, Cost|Name, Kind and Cost|lost or killed",  # These name the columns and keys of a file.
    )
)
# Each pattern is for the text around a word, in which the word itself is written as @.
_ONLY_WHERE = {
    "costs": r"(?:^|[.:] |\b(?:Unit|the|their) )@",
    "lost": r"[Mm]odels? (?:is )?@|troop has @|@ \d+ ×|@, of \d|\b[A-Z]\w* @(?:$| of )",
}
_NOT_WHERE = {
    "cost": r"\b(?:would|will|to|may|can|not|which|they) @|@ \d+ when",
    "wound": r"\bto @|@ (?:a|boxes)\b",
    "wounds": r"@ a\b|@ (?:left|taken|are shown)",
}
_A_TALLY = r"Wounds +(?:inflicted|Models lost|are for)|Wounds, losses|Lost \d+ ×"
_TAKES_AN = r"(?!(?i:uni|us[eu]|ut[ei]|eu|one\b))(?i:[aeiou]|hour|hono|heir)"
_LETTERS_THAT_TAKE_AN = "AEFHILMNORSX"
AROUND = 30  # Characters, which is more than any pattern above looks at.

# Compiled on first use, since most rules have no words of their own.
_compiled = cache(re.compile)


class Verbatim(str):
    """Text that is shown as it is: it has been reworded already, or it is data."""

    __slots__ = ()


class Wording:
    """A game's `words`, and the users' text that they must leave alone. It is false if the game has none."""

    def __init__(self, words: Words | None = None, typed: Sequence[TypedText] = ()) -> None:
        self.words, self.typed = words or Words(), tuple(typed)
        self._replacements = _replacements(self.words)

    def __bool__(self) -> bool:
        return bool(self._replacements)

    def sparing(self, *values: object) -> "Wording":
        """The same, leaving alone the text in these values too."""
        if not self:
            return self
        more = TypedText()
        more.gather(values)
        return Wording(self.words, (*self.typed, more))

    def term(self, word: str) -> str:
        """The game's word for a standard one, for a place such as a column's head, where no sentence tells its sense."""
        own = self._replacements.get(word.lower())
        return word if own is None else Verbatim(_with_capital(own) if word[0].isupper() else own)

    def reword(self, text: str) -> str:
        """The text in the game's words. What it gives is not changed by a second call."""
        if not self._replacements or isinstance(text, Verbatim):
            return text
        found = [word for word in STANDARD_WORD.finditer(text) if self._is_to_change(word)]
        spans = _compiled(_NOT_PROSE).finditer(text) if found else ()
        not_prose = {place for span in spans for place in range(*span.span())}
        parts, done = [], 0
        for word in found:
            if word.start() not in not_prose:
                own = self._replacements[word[0].lower()]
                parts += [_with_article_for(own, text[done : word.start()]), _in_the_case_of(word, own)]
                done = word.end()
        return Verbatim("".join([*parts, text[done:]]))

    def _is_to_change(self, word: re.Match[str]) -> bool:
        standard = word[0].lower()
        if standard not in self._replacements or word[0].isupper():  # ARMY stands for an argument of a command.
            return False
        before, after = _before(word), word.string[word.end() : word.end() + AROUND]
        typed = max((text.longest_around(word) for text in self.typed), default=0)
        if typed <= len(word[0]) and _compiled(_A_TALLY).match(word[0] + after):
            return True  # Even where the rules have a stat called Wounds, or a result called Lost.
        if typed or _looks_like_a_name(word[0], before, after):
            return False
        around = f"{before.replace('@', ' ')}@{after.replace('@', ' ')}"
        if standard in _ONLY_WHERE:
            return _compiled(_ONLY_WHERE[standard]).search(around) is not None
        return standard not in _NOT_WHERE or not _compiled(_NOT_WHERE[standard]).search(around)


def _replacements(words: Words) -> dict[str, str]:
    """By the standard word, in lower case."""
    found: dict[str, str] = {}
    for key in words.__struct_fields__:
        given = getattr(words, key)
        forms = [" ".join(form.split()) for form in ([given] if isinstance(given, str) else given or ())]
        if not forms:
            continue
        if key == "exp":
            found |= dict.fromkeys(("exp", "experience", "experience points"), forms[0])
        elif key in ("killed", "lost"):
            found |= dict.fromkeys((key, "out of action") if key == "killed" else (key,), forms[0])
        elif key == "wounds":  # This key is a plural, and so is a lone word that is given for it.
            found |= {"wound": forms[0] if forms[1:] else forms[0].removesuffix("s"), "wounds": forms[-1]}
        else:
            found |= {
                key: forms[0],
                "armies" if key == "army" else f"{key}s": forms[1] if forms[1:] else f"{forms[0]}s",
            }
    return found


def _before(word: re.Match[str]) -> str:
    return word.string[max(0, word.start() - AROUND) : word.start()]


def _looks_like_a_name(word: str, before: str, after: str) -> bool:
    """Warledger writes in sentence case. This spares a name in a file that was refused, and the stat called Wounds."""
    if word.islower() or word == "Exp":
        return False
    if word.startswith("Wound") and _compiled(r"[^\W\d] $").search(before):
        return True
    if _compiled(r"\b[A-Z][a-z]+ $").search(before) and not after.startswith(" of "):
        return True
    return bool(_compiled(r" (?!Exp\b)[A-Z][a-z]").match(after))


def _with_capital(own: str) -> str:
    return own if own != own.lower() else own[:1].upper() + own[1:]


def _in_the_case_of(word: re.Match[str], own: str) -> str:
    """Exp always has a capital, so only its place tells whether the game's word needs one."""
    if word[0] == "Exp":
        return _with_capital(own) if _compiled(_OPENS_A_SENTENCE).search(_before(word)) else own
    return _with_capital(own) if word[0][0].isupper() else own


def _with_article_for(own: str, before: str) -> str:
    """The text before a word, with any a or an at its end made to suit that word."""
    is_spelled_out = own[:2].isupper()
    takes_an = own[:1] in _LETTERS_THAT_TAKE_AN if is_spelled_out else _compiled(_TAKES_AN).match(own)
    return re.sub(r"\b([Aa])n? \Z", r"\1n " if takes_an else r"\1 ", before)
