# This hook goes again when no worktree has a rebase or a conflict under way.
[ "$1" = committed ] || exit 0
rebase_safe_common=$rebase_safe_dir
[ ! -f "$rebase_safe_dir/commondir" ] || rebase_safe_common=$rebase_safe_dir/../..
for dir in "$rebase_safe_common" "$rebase_safe_common"/worktrees/*; do
    [ -d "$dir/rebase-merge" ] || [ -d "$dir/rebase-apply" ] || [ -f "$dir/MERGE_MSG" ] && exit 0
done
rebase_safe_call disarm
exit 0
