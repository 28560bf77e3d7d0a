"""Plays scenario.json through the official Python client, in both protocol eras and in brief.

Usage: python_client.py BINARY CHECKOUT
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from jsonschema import Draft202012Validator
from mcp import Client, StdioServerParameters

BINARY, CHECKOUT = sys.argv[1:]
STEPS = json.loads(Path(__file__).with_name("scenario.json").read_text())


def holds(actual, expected):
    if isinstance(expected, dict):
        return isinstance(actual, dict) and all(holds(actual.get(name), value) for name, value in expected.items())
    return actual == expected


async def call(client, step, is_brief):
    notices = []

    async def on_progress(progress, total, message):
        notices.append(progress)

    result = await client.call_tool(step["tool"], step.get("arguments", {}), progress_callback=on_progress)
    text = result.content[0].text
    if "error" in step:
        assert result.is_error and text.startswith(step["error"]) and result.structured_content is None, (step, text)
        return
    if is_brief:
        assert not result.is_error and result.structured_content is None, (step, text)
        return
    assert not result.is_error and holds(result.structured_content, step.get("expect", {})), (step, text)
    assert json.loads(text) == result.structured_content, (step, text)
    assert notices or not step.get("progress"), (step, "no progress")


async def play(mode, options, home):
    env = {"PATH": os.environ["PATH"], "HOME": home, "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run(["sh", f"{CHECKOUT}/docs/example-repository.sh", home], env=env, check=True)
    work = f"{home}/work"
    server = StdioServerParameters(command=BINARY, args=["mcp", *options], cwd=work, env=env)
    async with Client(server, mode=mode, validate_tool_results=True) as client:
        assert (client.protocol_version >= "2026-07-28") == (mode != "legacy"), client.protocol_version
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools} == {step["tool"] for step in STEPS if "tool" in step}
        for tool in tools:
            Draft202012Validator.check_schema(tool.input_schema)
            if not options:
                Draft202012Validator.check_schema(tool.output_schema)
        for step in STEPS:
            if "shell" in step:
                subprocess.run(step["shell"], shell=True, cwd=work, env=env, check=True)
            else:
                await call(client, step, is_brief=bool(options))
        print(f"Python client, protocol {client.protocol_version}, options {options}: {len(STEPS)} steps passed")


for mode, options in [("legacy", []), ("auto", []), ("auto", ["--brief"])]:
    with tempfile.TemporaryDirectory() as home:
        asyncio.run(play(mode, options, home))
