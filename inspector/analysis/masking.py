"""Masking of secrets in a file's text. Every line stays where it was, so a diff of the real text still fits."""

import re

from inspector.model.secrets import MASK, is_env_file, mask_address, mask_env, mask_values

# Both are bounded, so that one enormous line takes linear time.
_URL = re.compile(r"""://(?:(?!://)[^\s"]){1,1000}+""")
_JSON_PAIR = re.compile(r'"([\w./-]{1,80})"([ \t]{0,8}:[ \t]{0,8})"(?:[^"\\\n]|\\.)++"')


def mask_text(text: str, path: str) -> str:
    """Hide the values of a `.env` file, passwords in URLs, and JSON strings under names such as `api_key`."""
    if is_env_file(path):
        return mask_env(text)
    secret_names: dict[str, bool] = {}

    def masked_pair(pair: re.Match[str]) -> str:
        name = pair[1]
        if name not in secret_names:
            secret_names[name] = mask_values({name: "?"})[name] == MASK
        return f'"{name}"{pair[2]}"{MASK}"' if secret_names[name] else pair[0]

    text = _URL.sub(lambda url: mask_address(url[0]) if "@" in url[0] or "=" in url[0] else url[0], text)
    return _JSON_PAIR.sub(masked_pair, text)


def mask_pair(old: str, new: str, old_path: str, new_path: str) -> tuple[str, str]:
    """If either is a `.env` file both count as one, since the lines that they share would give it away."""
    path = old_path if is_env_file(old_path) else new_path
    return mask_text(old, path), mask_text(new, path)
