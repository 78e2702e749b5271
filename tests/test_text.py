from janken.text import decode_file
from tests.helpers import janken


def test_bytes_that_are_no_text_get_only_jankens_message(tmp_path):
    path = tmp_path / "game.csv"
    path.write_bytes(bytes(range(256)))
    lines = janken("rules", path, status=1).stderr.splitlines()
    assert len(lines) == 1
    assert "this is a binary file" in lines[0]


def test_an_empty_file_is_decoded_without_a_warning(caplog):
    assert decode_file(b"") == ("", "utf-8") and not caplog.records
