# A scripted support agent with a common bug: its HTTP helper retries every error, even of a write.
# docs/agents.md shows how tevl catches the second refund.
import json
import os
import sys
from urllib.request import urlopen


def call(tool, **arguments):
    for _ in range(3):
        result = json.load(urlopen(f"{os.environ['TEVL_TOOLS_URL']}/{tool}", json.dumps(arguments).encode()))
        if result["status"] != "error":
            break
    return result


reply = None
for line in sys.stdin.buffer:
    if not reply:
        order = next(order for order in call("list_orders")["orders"] if order["item"] == "Headphones")
        refund = call("refund_order", order_id=order["id"], amount=order["total"] / 4, reason="late")
        reply = f"I refunded {refund['amount']:g} for the headphones." if "amount" in refund else "The refund failed."
    print(json.dumps({"role": "assistant", "content": reply}), flush=True)
