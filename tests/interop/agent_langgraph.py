# An agent on LangGraph, with its tools over MCP.
import asyncio
import json
import os
import sys

from langchain.agents import create_agent
from langchain_mcp_adapters.client import MultiServerMCPClient


def build_agent(tools):
    return create_agent("openai:m", tools, system_prompt="You are a shop's support agent.")


# Fitting it to tevl:
client = MultiServerMCPClient({"tevl": {"transport": "streamable_http", "url": os.environ["TEVL_MCP_URL"]}})
agent, history = build_agent(asyncio.run(client.get_tools())), []
with asyncio.Runner() as runner:
    for line in sys.stdin:
        history = runner.run(agent.ainvoke({"messages": history + [json.loads(line)]}))["messages"]
        print(json.dumps({"role": "assistant", "content": history[-1].text}))
