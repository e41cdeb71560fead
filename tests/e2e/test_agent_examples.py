"""The examples for MCP, Strands and LangGraph, run as a reader would run them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
IN_THE_PROMPT = '"I am a vegetarian."\n</steadfact-memory>\n\nWhat should I cook for dinner?'
RECORDED = "Recorded: ['What should I cook for dinner?', 'Try a lentil curry.']"


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        ("strands_agent.py", [IN_THE_PROMPT, RECORDED]),
        ("langgraph_agent.py", [IN_THE_PROMPT, RECORDED]),
        ("mcp_client.py", ["'outcome': 'added'", "'applies': [{'type': 'memory'", "'would_delete': [{'memory_id'"]),
    ],
)
def test_an_example_remembers_with_no_key(example, expected, tmp_path):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path}
    printed = subprocess.check_output(
        [sys.executable, EXAMPLES / example], cwd=tmp_path, env=environment, text=True, timeout=300
    )
    assert [each for each in expected if each not in printed] == []
