"""The benchmark's job in Inspect AI: inspect_task.py URL EPISODES IN_FLIGHT BODIES.

Each sample has the prompt and the 20 tools of the first request in BODIES. Every tool gives one fixed result, the
scorer looks for one word, and the display is off.
"""

import json
import sys
from typing import Any

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, get_model
from inspect_ai.scorer import includes
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import ToolDef, ToolParams

url, episodes, in_flight, bodies = sys.argv[1:]
with open(bodies, encoding="utf-8") as file:
    first = json.loads(file.readline())


def tool_of(function):
    async def run(**kwargs: Any):
        return '{"status":"ok"}'

    for name, node in function["parameters"].get("properties", {}).items():
        node.setdefault("description", name)
    return ToolDef(run, function["name"], function["description"], ToolParams(**function["parameters"]))


system, user = (message["content"] for message in first["messages"])
task = Task(
    dataset=[
        Sample([ChatMessageSystem(content=system), ChatMessageUser(content=user)], target="plants")
        for _ in range(int(episodes))
    ],
    solver=[use_tools([tool_of(tool["function"]) for tool in first["tools"]]), generate()],
    scorer=includes(),
)
model = get_model("openai-api/bench/bench", base_url=url, api_key="none")
(log,) = eval(task, model=model, max_connections=int(in_flight), display="none", log_dir="logs")
assert log.status == "success" and log.results.scores[0].metrics["accuracy"].value == 1, log.error
results = [message for message in log.samples[0].messages if message.role == "tool"]
assert len(results) == 3 and not any(result.error for result in results), results
