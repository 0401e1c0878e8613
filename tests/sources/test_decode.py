import pytest

from vault_tool.sources.decode import decode


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("商品,在庫\nりんご,4\n抹茶,9\n", "cp932"),
        ("会議は来週の月曜日に延期されました。\n", "euc_jp"),
        ("회의는 다음 주로 연기되었습니다.\n", "euc_kr"),
        ("會議延到下週一舉行，請準時出席。\n", "big5"),
        ("Встреча перенесена на понедельник.\n", "cp1251"),
        ("It’s £5 – Größe: 5 °C\n", "cp1252"),
        ("绿茶", "gbk"),
        ("姓名,部门\n王芳,客户部\n", "gbk"),
        ("x = 1\n" * 50_000 + "# 红茶很好喝\n", "gbk"),
        ("\x1b[1m用户：\x1b[0m你好\n", "gbk"),
        ("绿茶 and a long run of plain words " * 9, "utf-16"),
    ],
    ids=lambda value: value[:8].encode("unicode_escape").decode(),
)
def test_legacy_encodings_are_read_rightly(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_damaged_utf_8_is_not_read_as_something_else():
    with pytest.raises(ValueError, match="damaged"):
        decode("绿茶很好喝".encode() * 5 + b"\xff")
