from random import Random

from spicy_lsp.source.text import Text


def test_mended_line_starts_equal_fresh_ones():
    random, text = Random(1), Text(b"")
    for _ in range(5000):
        start = random.randint(0, len(text.data))
        end = min(len(text.data), start + random.choice([0, 1, 2, 6]))
        text = text.replaced(start, end, bytes(random.choices(b"a\r\n", k=random.randrange(4))))
        assert text.line_starts == Text(text.data).line_starts
