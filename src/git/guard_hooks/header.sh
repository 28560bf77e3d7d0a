#!/bin/sh
# Written by `git rebase-safe setup --hooks`, and removed by the same with --remove.
rebase_safe_dir=${GIT_DIR:-.git}

# Only a refusal, which exits with 3, stops git. An editor may start git with a bare PATH.
rebase_safe_call() (
    PATH=$PATH:${HOME-}/.cargo/bin:${HOME-}/.local/bin
    ! command -v git-rebase-safe >/dev/null || git-rebase-safe --hook "$@" || [ $? != 3 ]
)
