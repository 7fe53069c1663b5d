import pytest

from inspector.model.secrets import MASK, mask_address, mask_env, mask_values
from inspector.model.text import one_line, printable


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("postgresql://me:pass@db:5432/app", f"postgresql://me:{MASK}@db:5432/app"),
        ("postgresql://me:p@s/s@db/app", f"postgresql://me:{MASK}@db/app"),
        ("postgresql://me:1234@db/app", f"postgresql://me:{MASK}@db/app"),
        ("postgresql://db/app?password=pass&sslmode=require", f"postgresql://db/app?password={MASK}&sslmode=require"),
        ("host=db password='a b' user=me", f"host=db password={MASK} user=me"),
        ("postgresql://me@db:5432/app", "postgresql://me@db:5432/app"),
    ],
)
def test_passwords_in_addresses(address, shown):
    assert mask_address(address) == shown


def test_env_file_keeps_only_its_names():
    assert mask_env("export A=1\n\n# B=old\nQUJD==\n") == f"export A={MASK}\n\n{MASK}\n{MASK}\n"


def test_values_under_secret_names():
    masked = mask_values({"api_key": "k", "max_tokens": 5, "inner": [{"access_token": "t", "user_id": "u"}]})
    assert masked == {"api_key": MASK, "max_tokens": 5, "inner": [{"access_token": MASK, "user_id": "u"}]}


def test_text_cannot_act_on_a_terminal_or_reorder_a_label():
    assert printable("a\x1b[2J\x9b\u202e\udcff\r\n\t文") == "a\\x1b[2J\\x9b\\u202e\\udcff\\r\n\t文"
    assert one_line("a\n b" + "c" * 500, 5) == "a bc…"
