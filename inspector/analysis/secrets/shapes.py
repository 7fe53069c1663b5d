"""What a password or a private key looks like, for both masking and the doctor."""

import re
from collections.abc import Iterator

_NAMES = r"(?:api|access|secret|private|aes|signing|account)[_ -]?key|secret|passw(?:or)?d|passphrase|token|密码|密钥"
# A pattern that starts with a literal is many times quicker to find than one that starts with a choice.
_NAME_HINTS = {
    start: re.compile(rf"""{start}{rest}["'*`]*+(?:\s*+[:=：]|\s++is\b|是)""")
    for start, rest in {"key": "", "secret": "", "pass": "(?:word|wd|phrase)", "token": "", "密": "[码钥]"}.items()
}
_LONGEST_QUALIFIER = len("account_")
_ASSIGNED = re.compile(
    rf"""(?i)(?P<name>{_NAMES})["'*`]*+(?P<link>\s*+[:=：]|\s++is\b|是)[\s"'*`]*+(?P<value>[^\s"'`,;，。]{{4,}})"""
)
_BOOKMARK = re.compile(r"(?i)(?:page|next|continuation|pagination|cursor|sync|resume|idempotency)[_ -]?token$")
_KEY_BLOCK = re.compile(r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(.*?)(?=-----END |\Z)", re.DOTALL)
_KEY_BODY = re.compile(r"""(?:[\s"'\\,>]|(?<=\\)[nr]|[\w-]+: .{1,60}?(?:\n|\\n)){0,60}+[A-Za-z0-9+/]{16}""")
_PLACEHOLDER = re.compile(r"(?i)[<>{}()\[\]•…]|^\$|^%|x{4}|\*{3}|\.{3}|your|example|placeholder|redacted|change_?me")
_PLAIN_PASSWORDS = ("password", "pass", "pw", "secret")
_DOTTED_NAME = re.compile(r"[A-Za-z_]+(?:\.\w+)+")


def key_blocks(text: str) -> Iterator[tuple[int, int]]:
    """The body of each private key."""
    return (it.span(1) for it in _KEY_BLOCK.finditer(text) if _KEY_BODY.match(it[1]))


def assigned(text: str) -> Iterator[re.Match[str]]:
    """Each `value` that follows a `name` such as "password", and the `link` between them."""
    lowered = text.lower()
    if len(lowered) != len(text):  # İ grows
        lowered = text.replace("İ", "I").lower()
    if not (words := list(filter(lowered.__contains__, _NAME_HINTS))):
        return
    hints = sorted(found.start() for word in words for found in _NAME_HINTS[word].finditer(lowered))
    position = 0
    for at in hints:
        starts = range(max(position, at - _LONGEST_QUALIFIER), at + 1)
        if found := next(filter(None, (_ASSIGNED.match(text, start) for start in starts)), None):
            position = found.end()
            if not is_bookmark(text[max(0, found.start() - 15) : found.end("name")]):
                yield found


def is_bookmark(name: str) -> bool:
    """A token that only marks a place in a list grants nothing."""
    return bool(_BOOKMARK.search(name))


def is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.search(value)) or value.lower() in _PLAIN_PASSWORDS


def is_reference(value: str) -> bool:
    """It names a secret that is somewhere else."""
    return value.startswith(("/", "./", "~", "http")) or bool(_DOTTED_NAME.fullmatch(value)) or is_placeholder(value)


def looks_random(value: str) -> bool:
    digits = sum(letter.isdigit() for letter in value)
    mixed = digits >= (1 if set(value) & set("!@#&") else 2) and any(letter.isalpha() for letter in value)
    return len(value.rstrip(".")) >= 8 and mixed and value.isascii() and not is_reference(value)
