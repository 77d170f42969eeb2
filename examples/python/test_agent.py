import pytest
from agent import cancel_order


# Both cancel the same order, each in its own fork.
@pytest.mark.parametrize("times", [1, 2])
def test_cancels_an_order_once(mocks, times):
    told = [cancel_order(mocks.url, "A-17") for _ in range(times)]

    assert told == ["Order A-17 is cancelled.", "A-17 is already cancelled."][:times]
    assert [(change["key"], change["after"]["status"]) for change in mocks.changes()] == [("A-17", "cancelled")]


def test_leaves_a_sent_order(mocks):
    mocks.control("PUT", "records/orders/B-2", {"id": "B-2", "status": "sent"})

    assert cancel_order(mocks.url, "B-2") == "B-2 is already sent."
    assert mocks.changes() == []


def test_says_when_the_shop_is_down(mocks):
    mocks.on("cancel_order", when={"id": "A-17"}, respond={"status": 503})

    assert cancel_order(mocks.url, "A-17") == "The shop is down."
    assert mocks.changes() == []
