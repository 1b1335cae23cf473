# An adapter between tevl and your agent. tevl starts it once for each episode.
# Run it: tevl positive --only direct --agent {COMMAND}
import json
import os
import sys
from urllib.request import Request, urlopen

URL = os.environ["TEVL_TOOLS_URL"]  # TEVL_MCP_URL serves the same tools over MCP
TOOLS = json.load(urlopen(URL))  # as the `tools` of a chat-completions request
PROMPT = os.environ["TEVL_PROMPT"]  # what a bare model would be told; TEVL_NOW is the world's clock


def call_tool(name, arguments):
    """Gives the result as text. Your agent must use this in place of its real backend."""
    request = Request(f"{URL}/{name}", json.dumps(arguments).encode(), {"Content-Type": "application/json"})
    return urlopen(request).read().decode()


def answer(history):
    """Put your agent here: it gets the messages so far, calls tools as it likes, and returns its reply."""
    return "Sorry, I can't do that: no agent is connected yet."


history = []
for line in sys.stdin.buffer:
    history.append(json.loads(line))
    history.append({"role": "assistant", "content": answer(history)})
    print(json.dumps(history[-1]), flush=True)
