"""A tool of the agent, as it ships. Nothing here knows about mocks."""

import json
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen


def cancel_order(shop_url, order_id):
    """Cancels an order, and returns what to tell the model."""
    request = Request(f"{shop_url}/orders/{quote(order_id, safe='')}/cancel", method="POST")
    try:
        with urlopen(request) as response:
            return f"Order {order_id} is {json.load(response)['status']}."
    except HTTPError as error:
        return json.load(error)["error"] if error.code < 500 else "The shop is down."
