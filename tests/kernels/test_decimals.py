import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pybiomark._kernels.decimals import cut_and_convert


def scanned(cells, room=None):
    codes = np.frombuffer(("\t".join(cells) + "\n").encode(), np.uint8)
    ends, values = np.empty(room or len(cells), np.int32), np.empty(room or len(cells))
    return cut_and_convert(codes, ord("\t"), ends, values), ends, values


def test_decimals_of_every_length_are_rounded_as_python_does():
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=100_000) * 10.0 ** rng.integers(-3, 8, 100_000)
    cells = [
        f"{x:.{digits}f}" for x, digits in zip(numbers, rng.integers(0, 19, 100_000), strict=True)
    ]
    count, _, values = scanned(cells)
    is_done = np.isfinite(values)
    assert count == len(cells) and is_done.mean() > 0.8
    np.testing.assert_array_equal(values[is_done], np.array(list(map(float, cells)))[is_done])


def test_ties_overflows_and_text_are_left_to_the_caller():
    cells = [
        "9007199254740993",
        "1" * 25,
        "0." + "0" * 30 + "1",
        "1e5",
        "",
        "-",
        "NAT",
        "-NA",
        "NA",
    ]
    values = scanned(cells)[2]
    assert np.isinf(values[:-1]).all() and np.isnan(values[-1])
    assert scanned(["1", "2", "3"], room=2)[0] == -1


@given(st.lists(st.text("0123456789.-NAeé ", max_size=24), min_size=1, max_size=8))
def test_any_text_is_cut_at_its_separators_and_never_misread(cells):
    count, ends, values = scanned(cells)
    assert count == len(cells)
    assert list(ends) == list(np.cumsum([len(cell.encode()) + 1 for cell in cells]) - 1)
    for cell, value in zip(cells, values, strict=True):
        assert np.isinf(value) or (cell == "NA" if np.isnan(value) else value == float(cell))
