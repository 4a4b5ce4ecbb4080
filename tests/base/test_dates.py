from datetime import UTC

import pytest

from beliefgraph.base.dates import DateOrder, Dates
from beliefgraph.base.errors import BadInput


def read(*column, order=None):
    dates = Dates(order).for_column((f"line {at}", each) for at, each in enumerate(column, 1))
    return [dates.read(each).astimezone(UTC).isoformat().removesuffix(":00+00:00") for each in column]


@pytest.mark.parametrize(
    "written",
    [
        *("2026-10-05", "2026/10/5", "2026.10.05", "20261005", "05.10.2026", "5.10.26", "5. 10. 2026"),
        *("5 Oct 2026", "05-Oct-26", "October 5th, 2026", "Monday, 5 October 2026", "1791158400"),
        *("1791158400000", "2026-10-05 02:00 CEST", "Mon, 05 Oct 2026 00:00:00 GMT", "Oct 5, 2026 12:00 AM"),
        "Mon Oct 05 2026 02:00:00 GMT+0200 (Central European Summer Time)",
    ],
)
def test_every_spelling_gives_the_same_moment(written):
    assert read(written) == ["2026-10-05T00:00"]


def test_one_date_settles_the_order_of_its_column():
    assert read("05/10/2026", "10/23/2026 2:30 PM") == ["2026-05-10T00:00", "2026-10-23T14:30"]
    assert read("05/10/2026", "23/10/2026", "2026/03/02")[::2] == ["2026-10-05T00:00", "2026-03-02T00:00"]
    assert read("05.10.2026", "10.23.2026")[0] == "2026-05-10T00:00"
    assert read("05/05/2026") == ["2026-05-05T00:00"]
    assert read("05/10/2026", order=DateOrder.MONTH_FIRST) == ["2026-05-10T00:00"]


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (["2026-01-01", "05/10/2026", "06/11/2026"], "line 2: .*--dates day-first or --dates month-first"),
        (["23/10/2026", "10/23/2026"], "line 1: .* day first, but at line 2: .* month first"),
        (["26-10-05"], "may begin with its year"),
        (["October 2026"], "lacks its day"),
        (["5 Oct"], "lacks its day"),
        (["46300"], "format the column as dates"),
        (["2026-10-05 09:00 IST"], "several meanings"),
        *(
            ([each], "no valid date")
            for each in ("31/31/2026", "2026-02-30", "2026-13-05", "soon", "9" * 999)
        ),
    ],
)
def test_nothing_is_guessed(column, message):
    with pytest.raises(BadInput, match=message):
        read(*column)


def test_a_given_order_is_not_overruled():
    with pytest.raises(BadInput, match="no day-first date"):
        read("10/23/2026", order=DateOrder.DAY_FIRST)
