"""MemOS's own client, pointed at steadfact. Needs `pip install MemoryOS` and a running `steadfact serve`."""

import os

from memos.api.client import MemOSClient

server = os.environ.get("STEADFACT_URL") or "http://127.0.0.1:8000"
client = MemOSClient(api_key=os.environ["STEADFACT_API_KEY"], base_url=f"{server}/api/openmem/v1")

for said in ("My home town is Leeds.", "Would York suit me better?"):
    client.add_message([{"role": "user", "content": said}], user_id="kim", conversation_id="monday", async_mode=False)

found = client.search_memory("What is my home town?", user_id="kim", conversation_id="friday")
for memory in found.data.memory_detail_list:
    print(memory.memory_value)
