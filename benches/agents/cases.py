"""Real pull requests, turned into jobs for a model: conflicted rebases, and edits of a branch."""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path


def git(repo: Path, *arguments: str, given: str | None = None, index: Path | None = None) -> str:
    environment = os.environ | ({"GIT_INDEX_FILE": str(index)} if index else {})
    done = subprocess.run(
        ["git", "-C", str(repo), *arguments],
        input=None if given is None else given.encode(),
        env=environment,
        capture_output=True,
        check=True,
    )
    return done.stdout.decode()


@dataclass
class Case:
    kind: str
    source: str
    merge: str
    base: str
    tip: str
    task: str
    # A patch that the job finds in the working tree.
    uncommitted: str = ""
    # The subject and the tree of each commit that an edit must end with.
    expected: list[list[str]] = field(default_factory=list)


@dataclass
class Commit:
    subject: str
    # One patch for each path.
    patches: dict[str, str]


@dataclass
class Edit:
    task: str
    result: list[tuple[str, list[str]]]
    uncommitted: str = ""


def pull_requests(
    source: Path, fewest: int, most: int
) -> Iterator[tuple[str, str, str, list[str]]]:
    """The merge, its two parents and the branch's commits, newest first. No branch holds a merge."""
    for line in git(source, "log", "--merges", "--format=%H %P %s", "HEAD").splitlines():
        merge, base, tip, subject = line.split(" ", 3)
        if not re.search(r"#\d+|Merge branch", subject):
            continue
        rows = git(source, "rev-list", "--reverse", "--parents", f"-{most + 1}", f"{base}..{tip}")
        commits = [row.split() for row in rows.splitlines()]
        if fewest <= len(commits) <= most and all(len(ids) == 2 for ids in commits):
            yield merge, base, tip, [ids[0] for ids in commits]


def rebases(source: Path) -> Iterator[Case]:
    """Those whose merge conflicts in one to four files, of which none is a lockfile."""
    for merge, base, tip, _ in pull_requests(source, 2, 8):
        try:
            git(source, "merge-tree", "--write-tree", "--name-only", "--no-messages", base, tip)
        except subprocess.CalledProcessError as conflict:
            paths = conflict.stdout.decode().splitlines()[1:]
            if 1 <= len(paths) <= 4 and not any(path.endswith(".lock") for path in paths):
                task = (
                    "Rebase the branch `feature`, which is checked out, onto `main`. Resolve any "
                    "conflict so that what both sides meant is kept. Keep the commits apart."
                )
                yield Case("rebase", str(source), merge, base, tip, task)


def unchanged(commits: list[Commit]) -> list[tuple[str, list[str]]]:
    return [(commit.subject, list(commit.patches.values())) for commit in commits]


def reword(commits: list[Commit]) -> Edit | None:
    result, subject = unchanged(commits), "Lay the groundwork"
    result[1] = (subject, result[1][1])
    task = f'Change the subject of the commit "{commits[1].subject}" to "{subject}". Keep its body.'
    return Edit(task, result)


def squash_and_drop(commits: list[Commit]) -> Edit | None:
    first, second, third, *rest, last = unchanged(commits)
    task = (
        f'Fold the commit "{third[0]}" into "{first[0]}", which keeps its own message, and drop '
        f'the commit "{last[0]}".'
    )
    return Edit(task, [(first[0], first[1] + third[1]), second, *rest])


def split_by_file(commits: list[Commit]) -> Edit | None:
    (path, patch), *others = commits[1].patches.items()
    result, subject = unchanged(commits), f"Update {Path(path).name}"
    result[1:2] = [(subject, [patch]), (commits[1].subject, [patch for _, patch in others])]
    task = (
        f'Split the commit "{commits[1].subject}" in two: first its change to {path}, as '
        f'"{subject}", then the rest under the original message.'
    )
    return Edit(task, result) if others else None


def split_by_hunk(commits: list[Commit]) -> Edit | None:
    for path, patch in commits[1].patches.items():
        header, *hunks = re.split(r"(?m)^(?=@@ )", patch)
        if len(hunks) < 2 or not re.fullmatch(
            r"@@.*\n( .*\n)*(-.*\n)*(\+.*\n)+( .*\n)*", hunks[-1]
        ):
            continue
        line = max(re.findall(r"(?m)^\+(.*)", hunks[-1]), key=len).strip()
        rest = commits[1].patches | {path: header + "".join(hunks[:-1])}
        result, subject = unchanged(commits), "Make one change ahead of the rest"
        result[1:2] = [(subject, [header + hunks[-1]]), (commits[1].subject, list(rest.values()))]
        task = (
            f'Split the commit "{commits[1].subject}" in two: first only its hunk in {path} that '
            f'adds the line `{line}`, as "{subject}", then the rest under the original message.'
        )
        return Edit(task, result) if line and patch.count(line) == 1 else None
    return None


def move_a_change(commits: list[Commit]) -> Edit | None:
    (path, patch), *others = commits[2].patches.items()
    result = unchanged(commits)
    result[0][1].append(patch)
    result[2][1].remove(patch)
    task = (
        f'The change to {path} in the commit "{commits[2].subject}" belongs in the commit '
        f'"{commits[0].subject}". Move it there.'
    )
    return Edit(task, result) if others else None


def absorb(commits: list[Commit]) -> Edit | None:
    """Each fix adds a word to a line that an older commit added, and no later one touched."""
    result, fixes = unchanged(commits), []
    for at, commit in enumerate(commits[:-1]):
        later = {path for other in commits[at + 1 :] for path in other.patches}
        for path, patch in commit.patches.items():
            found = re.search(r"(?m)^\+(.{20,})\n", patch.split("\n@@", 1)[-1])
            if found and path not in later and patch.count(found[1]) == 1:
                fix = f"--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n-{found[1]}\n+{found[1]} # fixed\n"
                result[at][1].append(fix)
                fixes.append(fix)
                break
    task = "The working tree has uncommitted fixes. Put each into the commit that it corrects."
    return Edit(task, result, "".join(fixes)) if len(fixes) >= 2 else None


EDITS: list[Callable[[list[Commit]], Edit | None]] = [
    reword,
    absorb,
    split_by_file,
    split_by_hunk,
    squash_and_drop,
    move_a_change,
]


def read_commit(source: Path, sha: str) -> Commit:
    def show(*arguments: str) -> str:
        return git(source, "show", "--no-renames", "--binary", sha, *arguments)

    paths = show("--format=", "--name-only").splitlines()
    subject = show("--format=%s", "--no-patch").strip()
    return Commit(subject, {path: show("--format=", "--", path) for path in paths})


def trees(scratch: Path, base: str, edit: Edit) -> list[list[str]]:
    """What the edit must come to, made from patches and so by neither of the tools on trial."""
    with tempfile.TemporaryDirectory() as folder:
        index, found = Path(folder, "index"), []
        git(scratch, "read-tree", base, index=index)
        for subject, patches in edit.result:
            for patch in patches:
                git(scratch, "apply", "--cached", "--unidiff-zero", given=patch, index=index)
            found.append([subject, git(scratch, "write-tree", index=index).strip()])
        return found


def edits(
    source: Path, scratch: Path, make: Callable[[list[Commit]], Edit | None]
) -> Iterator[Case]:
    """The branches that an edit can be made on. `scratch` borrows the objects of `source`."""
    for merge, _, tip, shas in pull_requests(source, 4, 8):
        base = git(source, "rev-parse", f"{shas[0]}^").strip()
        try:
            commits = [read_commit(source, sha) for sha in shas]
            is_plain = len({commit.subject for commit in commits if commit.patches}) == len(commits)
            edit = make(commits) if is_plain else None
            if edit:
                task = f"The branch `feature` is checked out, and is based on `main`. {edit.task}"
                expected = trees(scratch, base, edit)
                yield Case(
                    make.__name__, str(source), merge, base, tip, task, edit.uncommitted, expected
                )
        except (subprocess.CalledProcessError, UnicodeDecodeError):
            continue
