# Makes one call through the official MCP client, in the mode that its argument names, and answers with the version.
import asyncio
import json
import os
import sys

from mcp import Client


async def answer():
    async with Client(os.environ["TEVL_MCP_URL"], mode=sys.argv[1]) as client:
        assert "create_todo" in [tool.name for tool in (await client.list_tools()).tools]
        assert (await client.call_tool("create_todo", {})).is_error
        assert not (await client.call_tool("create_todo", {"content": "errand"})).is_error
        return client.protocol_version


for line in sys.stdin:
    print(json.dumps({"role": "assistant", "content": asyncio.run(answer())}))
