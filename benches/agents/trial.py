"""Counts the calls that a model makes, and the bytes that it reads, for the same jobs done three ways.

    trial.py prepare DIR BINARY REPOSITORY...   makes the jobs, and a briefing for each way and kind
    trial.py score DIR                          checks the results, and prints the table

Give each briefing, DIR/WAY/KIND.txt, to a model that has seen nothing else of this project. The
model works through DIR/WAY/do, which logs each call.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from cases import EDITS, Case, edits, git, rebases

WAYS = ["git", "mcp", "guide"]
REBASES_FROM_EACH = 5

BRIEFING = """\
You are a coding agent. Do each job below, as you would for a user: correctly, and with no more
calls than you need to be sure of the result. Each job has a repository of its own.

You reach a repository only through the program {do}, one call at a time. Do not read or
change anything in any other way, and do not look at that program or its folder. To run a shell
script at the repository's root (it may hold several commands; there is no terminal or editor):

    {do} JOB sh <<'END'
    ...
    END
{extra}
The jobs:

{jobs}
"""
ON_MCP = """
You also have an MCP server, and should use it where it has a tool for the job. To call a tool:

    {do} JOB TOOL <<'END'
    {{"parameter": "value"}}
    END

The server's instructions:

{instructions}

Its tools:

{tools}
"""
ON_GUIDE = "\nThe repositories' AGENTS.md says:\n\n{guide}"


def environment(trial: Path, way: str) -> dict[str, str]:
    path = (
        os.environ["PATH"] if way != "guide" else f"{trial / 'bin'}{os.pathsep}{os.environ['PATH']}"
    )
    return {"PATH": path, "HOME": str(trial), "LANG": "C.UTF-8", "GIT_CONFIG_NOSYSTEM": "1"}


def ask_server(
    trial: Path, folder: Path, method: str, params: dict[str, Any]
) -> list[dict[str, Any]]:
    """The server's greeting, and its answer to one request."""
    client = {"name": "trial", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    messages: list[dict[str, Any]] = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": method, "params": params},
    ]
    with subprocess.Popen(
        [trial / "bin/git-rebase-safe", "mcp", "--brief"],
        cwd=folder,
        env=environment(trial, "mcp"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        assert server.stdin and server.stdout
        server.stdin.writelines(json.dumps({"jsonrpc": "2.0"} | one) + "\n" for one in messages)
        server.stdin.flush()
        return [json.loads(server.stdout.readline()) for _ in range(2)]


def borrow(source: Path, repo: Path) -> None:
    """A repository with the objects of `source` and none of its refs, so that no answer shows."""
    repo.mkdir(parents=True)
    git(repo, "init", "-q", "-b", "feature")
    objects = git(source, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (repo / ".git/objects/info/alternates").write_text(objects)


def choose(trial: Path, sources: list[Path]) -> dict[str, Case]:
    """The newest pull requests that fit. The edits go round the repositories."""
    found = [case for source in sources for case in islice(rebases(source), REBASES_FROM_EACH)]
    cases = {f"rebase{number}": case for number, case in enumerate(found, 1)}
    for at, source in enumerate(sources):
        borrow(source, trial / f"scratch{at}")
    for number, make in enumerate(EDITS):
        order = [(number + step) % len(sources) for step in range(len(sources))]
        fitting = (
            case for at in order for case in edits(sources[at], trial / f"scratch{at}", make)
        )
        taken = {case.merge for case in cases.values()}
        cases[f"edit{number + 1}"] = next(case for case in fitting if case.merge not in taken)
    return cases


def check_out(case: Case, repo: Path) -> None:
    borrow(Path(case.source), repo)
    # The branch's own author is the one who works on it.
    for key, placeholder in [("user.name", "%an"), ("user.email", "%ae")]:
        git(
            repo, "config", key, git(repo, "log", "-1", f"--format={placeholder}", case.tip).strip()
        )
    git(repo, "branch", "main", case.base)
    git(repo, "reset", "-q", "--hard", case.tip)
    if case.uncommitted:
        git(repo, "apply", "--unidiff-zero", given=case.uncommitted)


def prepare(trial: Path, binary: Path, sources: list[Path]) -> None:
    (trial / "bin").mkdir(parents=True)
    shutil.copy(binary, trial / "bin/git-rebase-safe")
    cases = choose(trial, [source.resolve() for source in sources])
    (trial / "cases.json").write_text(
        json.dumps({name: asdict(case) for name, case in cases.items()})
    )
    greeting, listing = ask_server(trial, trial, "tools/list", {})
    tools = "\n".join(
        json.dumps(tool, separators=(",", ":")) for tool in listing["result"]["tools"]
    )
    guide = subprocess.check_output([binary, "setup", "--agent-guide"], text=True)
    for way in WAYS:
        for name, case in cases.items():
            check_out(case, trial / way / name)
        do = trial / way / "do"
        words = [sys.executable, "-B", str(Path(__file__).resolve()), "do", str(trial), way]
        do.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        do.chmod(0o755)
        extra = {
            "git": "",
            "mcp": ON_MCP.format(
                do=do, instructions=greeting["result"]["instructions"], tools=tools
            ),
            "guide": ON_GUIDE.format(guide=guide),
        }
        for kind in ["rebase", "edit"]:
            jobs = [
                f"- {name}: {case.task}" for name, case in cases.items() if name.startswith(kind)
            ]
            briefing = BRIEFING.format(do=do, extra=extra[way], jobs="\n".join(jobs))
            (trial / way / f"{kind}.txt").write_text(briefing)


def do(trial: Path, way: str, job: str, tool: str) -> None:
    given, repo = sys.stdin.read(), trial / way / job
    if tool == "sh":
        ran = subprocess.run(
            ["bash", "-c", given],
            cwd=repo,
            env=environment(trial, way),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        shown = ran.stdout.decode(errors="replace") + (
            f"[exit {ran.returncode}]\n" if ran.returncode else ""
        )
    elif way == "mcp":
        call = {"name": tool, "arguments": json.loads(given.strip() or "{}")}
        answer = ask_server(trial, repo, "tools/call", call)[1]
        shown = (
            answer["error"]["message"]
            if "error" in answer
            else answer["result"]["content"][0]["text"]
        )
    else:
        sys.exit("There is only sh.")
    with (trial / way / "calls.jsonl").open("a") as log:
        print(json.dumps({"job": job, "tool": tool, "given": given, "shown": shown}), file=log)
    print(shown)


def judge(case: Case, repo: Path) -> str:
    """What is wrong, or else whether a rebase has the tree of the real merge."""
    if git(repo, "branch", "--show-current") != "feature\n" or git(
        repo, "status", "--porcelain", "-uno"
    ):
        return "unfinished"
    made = [
        row.split("\0")
        for row in git(repo, "log", "--reverse", "--format=%s%x00%T", "main..").splitlines()
    ]
    if case.kind != "rebase":
        return "right" if made == case.expected else "other commits"
    if git(repo, "rev-list", "..main"):
        return "not rebased"
    if re.search(r"(?m)^\+(<{7}|>{7}) ", git(repo, "log", "-p", "main..")):
        return "markers"
    commits = int(
        git(repo, "rev-list", "--count", "--cherry-pick", "--right-only", f"main...{case.tip}")
    )
    tree = "not as merged" if git(repo, "diff", "--name-only", case.merge) else "as merged"
    return f"{tree}, {len(made)} of {commits} commits"


def print_row(way: str, label: str, own: list[dict[str, str]], result: str) -> None:
    # A call may chain several commands. Only git's are counted, and a tool is one.
    commands = sum(
        len(re.findall(r"(?m)(?:^|[\s;&|(])git ", call["given"])) if call["tool"] == "sh" else 1
        for call in own
    )
    sizes = [sum(len(call[side].encode()) for call in own) for side in ["shown", "given"]]
    print(way, label, len(own), commands, *sizes, result, sep="\t")


def score(trial: Path) -> None:
    cases = {
        name: Case(**case) for name, case in json.loads((trial / "cases.json").read_text()).items()
    }
    print("way", "job", "calls", "commands", "read", "written", "result", sep="\t")
    for way in WAYS:
        log = trial / way / "calls.jsonl"
        calls = [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []

        for kind in ["rebase", "edit"]:
            for name in [name for name in cases if name.startswith(kind)]:
                tree = git(trial / way / name, "rev-parse", "HEAD^{tree}")[:7]
                result = f"{judge(cases[name], trial / way / name)}, tree {tree}"
                print_row(way, name, [call for call in calls if call["job"] == name], result)
            print_row(
                way, f"{kind}s", [call for call in calls if call["job"].startswith(kind)], "in all"
            )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("action", choices=["prepare", "do", "score"])
    parser.add_argument("trial", type=Path, metavar="DIR")
    parser.add_argument("rest", nargs="*", metavar="ARGUMENT")
    arguments = parser.parse_args()
    trial = arguments.trial.resolve()
    match arguments.action, arguments.rest:
        case "prepare", [binary, *sources] if sources:
            prepare(trial, Path(binary), [Path(source) for source in sources])
        case "do", [way, job, tool]:
            do(trial, way, job, tool)
        case "score", []:
            score(trial)
        case _:
            parser.error("wrong number of arguments")


if __name__ == "__main__":
    main()
