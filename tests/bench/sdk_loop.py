"""A plain harness on threads and the OpenAI SDK: sdk_loop.py URL EPISODES IN_FLIGHT BODIES.

It starts each episode from the first request in BODIES, gives every tool one fixed result, and scores nothing.
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

from openai import OpenAI

url, episodes, in_flight, bodies = sys.argv[1:]
with open(bodies, encoding="utf-8") as file:
    first = json.loads(file.readline())
client = OpenAI(base_url=url, api_key="none")


def complete(messages):
    request = {"model": first["model"], "tools": first["tools"], "messages": messages}
    if not first.get("stream"):
        return client.chat.completions.create(**request).choices[0].message.model_dump(exclude_none=True)
    text, calls = "", {}
    for chunk in client.chat.completions.create(**request, stream=True):
        for choice in chunk.choices:
            text += choice.delta.content or ""
            for piece in choice.delta.tool_calls or []:
                function = {"name": piece.function.name, "arguments": ""}
                call = calls.setdefault(piece.index, {"id": piece.id, "type": "function", "function": function})
                call["function"]["arguments"] += piece.function.arguments or ""
    return {"role": "assistant", "content": text, **({"tool_calls": list(calls.values())} if calls else {})}


def play(_):
    messages = list(first["messages"])
    while True:
        messages.append(complete(messages))
        calls = messages[-1].get("tool_calls")
        if not calls:
            return json.dumps(messages)
        messages += [{"role": "tool", "tool_call_id": call["id"], "content": '{"status":"ok"}'} for call in calls]


with ThreadPoolExecutor(int(in_flight)) as pool:
    for line in pool.map(play, range(int(episodes))):
        print(line)
