#compdef git-rebase-safe
#description rebase, resolve conflicts and sync without losing work

__git_rebase_safe_revisions() {
    local -a revisions expl
    compset -P '*='
    revisions=(HEAD ${(f)"$(git for-each-ref --format='%(refname:strip=2)' refs/heads refs/remotes refs/tags 2>/dev/null)"})
    _wanted revisions expl revision compadd -a revisions
}

__git_rebase_safe_conflicted() {
    local -a conflicted expl
    conflicted=(${(0)"$(git ls-files -z --unmerged -- :/ 2>/dev/null)"})
    conflicted=(${(u)conflicted#*$'\t'})
    _wanted conflicted-paths expl 'conflicted path' compadd -a conflicted
}
