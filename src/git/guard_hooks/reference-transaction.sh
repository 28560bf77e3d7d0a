# Looks at a commit that is made at a conflict, and at the move of the branch that ends a rebase.
rebase_safe_hook=reference-transaction
rebase_safe_applies() {
    case $1 in
    prepared)
        [ -f "$rebase_safe_dir/rebase-merge/stopped-sha" ] && return 0
        [ -d "$rebase_safe_dir/rebase-apply" ] && return 0
        [ -f "$rebase_safe_dir/MERGE_MSG" ] || return 1
        while read -r rebase_safe_line; do
            case $rebase_safe_line in *' Conflicts:') return 0 ;; esac
        done <"$rebase_safe_dir/MERGE_MSG"
        ;;
    committed)
        [ -f "$rebase_safe_dir/rebase-apply/rebasing" ] && return 0
        [ -d "$rebase_safe_dir/rebase-merge" ] &&
            [ ! -s "$rebase_safe_dir/rebase-merge/git-rebase-todo" ] && return 0
        ;;
    esac
    return 1
}
