# Git starts the reference-transaction hook several times for every commit and every fetched ref.
# So that hook is put in place only here, once a rebase or a conflict is under way.
if [ -d "$rebase_safe_dir/rebase-merge" ] || [ -d "$rebase_safe_dir/rebase-apply" ] ||
    [ -f "$rebase_safe_dir/MERGE_MSG" ]; then
    [ -n "${REBASE_SAFE_DRIVING-}" ] || [ -e "${0%/*}/reference-transaction" ] ||
        rebase_safe_call arm
fi
exit 0
