#!/bin/sh
# Takes a conflicted rebase to a verified end, in a repository made for the purpose. Needs git-rebase-safe on PATH.
set -eu
demo=$(mktemp -d)
sh "$(dirname "$0")/example-repository.sh" "$demo"
cd "$demo/work"
export GIT_PAGER=cat

# show STATUS ARGUMENTS...: runs one call, which must end with that exit status.
show() {
    expected=$1
    shift
    printf '\n$ git rebase-safe %s\n' "$*"
    status=0
    git rebase-safe "$@" 2>&1 || status=$?
    test "$status" = "$expected"
}

show 1 start main
show 3 amend --stage-tracked
show 0 conflicts
show 0 resolve greet.py --take composed --proceed
printf '\nThe repository is in %s/work. Try `git rebase-safe undo` there.\n' "$demo"
