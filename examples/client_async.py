"""One turn of a chat, against a running service. Set STEADFACT_URL and STEADFACT_API_KEY."""

import asyncio

from steadfact import AsyncSteadfact


async def main() -> None:
    async with AsyncSteadfact() as memory:
        turn = [
            {"role": "user", "content": "I'm vegetarian. What can I cook tonight?"},
            {"role": "assistant", "content": "How about a mushroom risotto?"},
        ]
        task = await memory.add("kim", turn, conversation_id="monday")  # returns once stored

        for decision in (await memory.wait("kim", task.task_id)).decisions:
            print(f"{decision.outcome}: {decision.text}")

        context = await memory.context("kim", "Suggest a restaurant for dinner.", conversation_id="tuesday")
        print(context.prompt)


asyncio.run(main())
