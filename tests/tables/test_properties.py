"""Seeded property tests of reading files."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import samples
from core import Refusal, load
from core.analysis.classification import classify
from core.tables.formats.file import File
from core.work.settings import Settings
from core.work.study import Study
from samples import HEADER, ROWS, TABLE, text, xls, xlsx

WRITERS = [
    text,
    lambda rows: text(rows, ";", "\r\n", "gb18030"),
    lambda rows: text(rows, "\t", encoding="utf-16"),
    samples.xlsb,
    samples.ods,
    samples.html,
    samples.excel_xml,
]
numbers = st.floats(-1e90, 1e90) | st.integers(-(10**9), 10**9)


@given(st.lists(st.tuples(numbers, numbers), min_size=4, max_size=30), st.sampled_from(WRITERS))
def test_clean_values_survive_a_round_trip(values, write):
    rows = [["class", "a", "b"], *(["pq"[i % 2], *pair] for i, pair in enumerate(values))]
    data = load(File("a", write(rows)), features=["a", "b"], keep_wild=True)
    # A last row that is the sum of all the others is taken for a total, and listed as such.
    assert [note.row for note in data.left_out] in ([], [len(rows)])
    np.testing.assert_array_equal(data.X, np.array(values, dtype=float)[: len(data.X)])


junk = st.text("0123456789.,-eE 男女Mxcm%#合计\u200b", max_size=6) | st.floats(-1e9, 1e9)
slips = st.lists(st.tuples(st.integers(3, 59), st.integers(1, 4), junk), max_size=12)


@given(
    slips,
    st.sampled_from([xlsx, xls, text, lambda rows: text(rows, "\t"), lambda rows: text(rows, " ")]),
)
def test_each_data_row_is_used_or_listed(changes, write):
    rows = [list(row) for row in ROWS]
    for row, column, cell in changes:
        rows[row][column] = cell
    data = load(File("a", write([HEADER, *rows])), label=2, features=[3, 4], decimal="point")
    used, listed = set(data.table.rows[data.used].tolist()), {note.row for note in data.left_out}
    assert used | listed == set(range(2, 62))
    assert not used & listed
    assert used >= set(range(2, 62)) - {row + 2 for row, _, _ in changes}


WHOLE = [write(TABLE) for write in (*WRITERS, xls, xlsx)]


@settings(max_examples=400)
@given(
    st.sampled_from(WHOLE),
    st.lists(st.tuples(st.floats(0, 1), st.binary(max_size=4)), max_size=5),
    st.floats(0, 3),
)
def test_damaged_bytes_give_a_result_or_a_refusal(whole, damage, kept):
    data = bytearray(whole)
    for place, patch in damage:
        start = int(place * len(data))
        data[start : start + len(patch)] = patch
    try:
        outcome = classify(
            Study((File("a", bytes(data[: int(kept * len(data))])),), Settings())
        ).training.n
    except Refusal as refusal:
        outcome = len(str(refusal))
    assert outcome > 0
