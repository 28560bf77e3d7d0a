# A rebase of a detached HEAD moves no branch, so this is the only word of its end.
rebase_safe_hook=post-rewrite
rebase_safe_applies() {
    [ "$1" = rebase ] && grep -qs '^detached' "$rebase_safe_dir"/rebase-*/head-name
}
