from tests.helpers import janken


def test_bytes_that_are_no_text_get_only_jankens_message(tmp_path):
    path = tmp_path / "game.csv"
    path.write_bytes(bytes(range(256)))
    lines = janken("rules", path, status=1).stderr.splitlines()
    assert len(lines) == 1
    assert "this is a binary file" in lines[0]
