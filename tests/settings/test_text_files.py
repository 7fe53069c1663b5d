import pytest

from inspector.model.errors import BadInputError
from inspector.settings.text_files import decode_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_names_the_encoding(encoding):
    assert decode_text("\ufeffCafé\r\n".encode(encoding), "a.md") == "Café\r\n"


@pytest.mark.parametrize(
    "data, line", [(b"one\nCaf\xe9", 2), (b"\xef\xbb\xbfa\n\xe9", 2), (b"a\nb\n\0", 3), ("a".encode("utf-16-le"), 1)]
)
def test_nothing_else_is_guessed(data, line):
    with pytest.raises(BadInputError, match=f"Line {line} of a.md .* save the file as UTF-8"):
        decode_text(data, "a.md")
