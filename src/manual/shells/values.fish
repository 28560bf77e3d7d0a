function __git_rebase_safe_revisions
    echo HEAD
    git for-each-ref --format='%(refname:strip=2)' refs/heads refs/remotes refs/tags 2>/dev/null
end

function __git_rebase_safe_conflicted
    git ls-files -z --unmerged -- :/ 2>/dev/null | string split0 | string replace -r '^[^\t]*\t' ''
end
