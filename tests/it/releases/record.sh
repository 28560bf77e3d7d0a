#!/bin/sh
# Records what the git-rebase-safe on PATH stores, as one archive for each state, in a new folder of the given name.
# Run it once for each release or format, with the oldest supported git.
set -eu
archives=$(cd "$(dirname "$0")" && pwd)/${1:?name the folder}
# A stopped rebase holds an absolute path. The tests replace this one with their own.
export HOME=/tmp/recorded
export GIT_CONFIG_NOSYSTEM=1 GIT_EDITOR=true GIT_AUTHOR_DATE='@1750000000 +0000' GIT_COMMITTER_DATE='@1750000000 +0000'
mkdir "$archives"
mkdir "$HOME"
trap 'rm -rf "$HOME"' EXIT
git config --global user.name Committer
git config --global user.email committer@example.com

commit() { git add -A && git commit -qm "$1"; }
safe() { git-rebase-safe "$@" >/dev/null || test $? = 1; }

# `feature` conflicts with `main` at its second commit, where `stack` points. Its first commit tracks the ignored .env.
begin() {
    cd "$HOME" && rm -rf repo && git init -q -b main --template= repo && cd repo
    echo .env >.gitignore
    seq 20 >a.txt
    echo staged >staged.txt
    echo unstaged >unstaged.txt
    commit Base
    git checkout -qb feature
    echo example >.env && git add -f .env && commit 'Add an example'
    git rm -q .env && sed -i 's/^5$/feature/' a.txt && commit 'Change a'
    git branch stack
    echo two >two.txt && commit 'Add two'
    git checkout -q main
    sed -i 's/^5$/main/' a.txt && commit 'Change a on main'
    git checkout -q feature
}

start_with_uncommitted_work() {
    echo secret >.env
    echo 'staged, and changed' >staged.txt && git add staged.txt
    echo 'unstaged, and changed' >unstaged.txt
    safe start main --autostash --update-refs
}

record() { tar --owner=0 --group=0 --numeric-owner --sort=name -czf "$archives/$1.tar.gz" .; }

begin
start_with_uncommitted_work
record stopped

safe resolve a.txt --take both
safe proceed
record finished

begin
safe start main --update-refs
safe resolve a.txt --take both
git commit -q --amend --no-edit
git rebase --continue >/dev/null 2>&1
safe finish
record unverified

begin
git checkout -q main
git cherry-pick stack >/dev/null 2>&1 || true
git show main:a.txt | sed 's/^main$/answered/; s/^15$/adapted/' >a.txt
safe resolve a.txt --adapt
record answered
