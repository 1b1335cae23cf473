# An agent on the OpenAI Agents SDK, with function tools.
import json
import os
import sys
from urllib.request import urlopen

from agents import Agent, FunctionTool, Runner, set_default_openai_api, set_tracing_disabled

set_tracing_disabled(True)
set_default_openai_api("chat_completions")
agent = Agent(name="support", instructions="You are a shop's support agent.", model="m")

# Fitting it to tevl:
url, history = os.environ["TEVL_TOOLS_URL"], []
for tool in (entry["function"] for entry in json.load(urlopen(url))):
    async def call(_, arguments, name=tool["name"]):
        return urlopen(f"{url}/{name}", arguments.encode()).read().decode()
    agent.tools.append(FunctionTool(tool["name"], tool["description"], tool["parameters"], call, strict_json_schema=False))
for line in sys.stdin:
    result = Runner.run_sync(agent, history + [json.loads(line)])
    history = result.to_input_list()
    print(json.dumps({"role": "assistant", "content": result.final_output}))
