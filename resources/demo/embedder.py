"""A toy embedder for the demo, which needs no key and no download. It knows a few topics, and counts other words."""

import re
import zlib

_SIZE = 64
_TOPICS = (
    "bill billed billing invoice invoices pay pays payment charged receipt vat",
    "currency euro euros eur dollars money",
    "email phone call calls contact reach write mail",
    "login sign sso password saml authentication access",
    "morning afternoon hours time timezone when meetings schedule",
    "language german english speaks translate",
    "report reports dashboard dashboards export exports csv spreadsheet charts",
    "plan seats contract renewal renews subscription trial discount",
)
_COMMON = "a an and are be by do does for how i in is it of on our should the their them they to we what which with"


def embed(texts: list[str]) -> list[list[float]]:
    return list(map(_vector, texts))


def _vector(text: str) -> list[float]:
    vector = [0.02] * _SIZE
    for word in set(re.findall(r"\w+", text.lower())) - set(_COMMON.split()):
        vector[len(_TOPICS) + zlib.crc32(word.encode()) % (_SIZE - len(_TOPICS))] += 0.35
        for number, topic in enumerate(_TOPICS):
            vector[number] += word in topic.split()
    return vector


index = {"dims": _SIZE, "embed": embed, "text_fields": ["fact"]}
