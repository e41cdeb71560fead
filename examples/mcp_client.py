"""Starts `steadfact mcp` as an MCP host would, and calls its tools. Needs steadfact[local,mcp], and no key."""

import asyncio
import os
from tempfile import TemporaryDirectory

from mcp import Client, StdioServerParameters

os.environ["OTEL_SDK_DISABLED"] = "true"


async def main(folder: str) -> None:
    arguments = ["mcp", "--user", "kim", "--data", folder]
    async with Client(StdioServerParameters(command="steadfact", args=arguments, env=dict(os.environ))) as memory:
        for tool, given in (
            ("remember", {"text": "I am a vegetarian."}),
            ("recall", {"query": "What should I cook for dinner?"}),
            ("forget", {"query": "Forget that I am a vegetarian."}),  # only a preview
        ):
            print(tool, (await memory.call_tool(tool, given)).structured_content)


with TemporaryDirectory() as folder:
    asyncio.run(main(folder))
