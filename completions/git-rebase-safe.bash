# Completion of `git rebase-safe` for bash. Git's own completion loads this file and calls _git_rebase_safe.

# Prints the flags of verb $1.
__git_rebase_safe_flags() {
    case $1 in
    '') echo '-C --json --brief --color --max-bytes --onto --branch --dry-run --switch-to --no-ff -f --keep-base --root --rebase-merges -r --no-rebase-merges --autosquash --no-autosquash --update-refs --no-update-refs --autostash --no-autostash --todo --interactive -i --edit --edit-every --break-first --reword --drop --fixup --squash --move --signoff --check-command --check-edits-only --no-check-halts --check-timeout --no-in-memory --auto-resolve --reuse --resolve-once --allow --fork-point --exec -x --strategy-option -X --gpg-sign -S --no-gpg-sign --trailer --committer-date-is-author-date --reset-author-date --empty --no-keep-empty --reapply-cherry-picks --rebase-cousins --no-verify --stat -v --quiet -q --continue --skip --abort --quit --edit-todo --show-current-patch --help -h --version -V' ;;
    status) echo '-C --json --brief --color --max-bytes --help -h' ;;
    preflight) echo '--onto --branch --dry-run --switch-to --no-ff -f --keep-base --root --rebase-merges -r --no-rebase-merges --autosquash --no-autosquash --update-refs --no-update-refs --autostash --no-autostash --todo --interactive -i --edit --edit-every --break-first --reword --drop --fixup --squash --move --signoff --check-command --check-edits-only --no-check-halts --check-timeout --no-in-memory --auto-resolve --reuse --resolve-once --allow --fork-point --exec -x --strategy-option -X --gpg-sign -S --no-gpg-sign --trailer --committer-date-is-author-date --reset-author-date --empty --no-keep-empty --reapply-cherry-picks --rebase-cousins --no-verify --stat -v --quiet -q -C --json --brief --color --max-bytes --help -h' ;;
    start) echo '--onto --branch --dry-run --switch-to --no-ff -f --keep-base --root --rebase-merges -r --no-rebase-merges --autosquash --no-autosquash --update-refs --no-update-refs --autostash --no-autostash --todo --interactive -i --edit --edit-every --break-first --reword --drop --fixup --squash --move --signoff --check-command --check-edits-only --no-check-halts --check-timeout --no-in-memory --auto-resolve --reuse --resolve-once --allow --fork-point --exec -x --strategy-option -X --gpg-sign -S --no-gpg-sign --trailer --committer-date-is-author-date --reset-author-date --empty --no-keep-empty --reapply-cherry-picks --rebase-cousins --no-verify --stat -v --quiet -q -C --json --brief --color --max-bytes --help -h' ;;
    proceed | continue) echo '--message -m --no-keep-stop --expect-stop --expect-head --auto-resolve --reuse --allow -C --json --brief --color --max-bytes --help -h' ;;
    skip) echo '--expect-stop --auto-resolve --allow -C --json --brief --color --max-bytes --help -h' ;;
    abort) echo '--quit --allow -C --json --brief --color --max-bytes --help -h' ;;
    restack) echo '--all --onto --dry-run --reuse --allow -C --json --brief --color --max-bytes --help -h' ;;
    push) echo '--stack --dry-run --allow -C --json --brief --color --max-bytes --help -h' ;;
    changes) echo '--base --path -C --json --brief --color --max-bytes --help -h' ;;
    absorb) echo '--into --from --base --fixups --dry-run --no-update-refs --allow -C --json --brief --color --max-bytes --help -h' ;;
    reword) echo '--message -m --subject --author --dry-run --no-update-refs --allow -C --json --brief --color --max-bytes --help -h' ;;
    amend) echo '--message -m --subject --author --edit -e --stage-tracked -a --allow -C --json --brief --color --max-bytes --help -h' ;;
    split) echo '--piece --uncommit --dry-run --no-update-refs --message -m --path --hunk --rest --allow -C --json --brief --color --max-bytes --help -h' ;;
    todo) echo '--set --edit -e --allow -C --json --brief --color --max-bytes --help -h' ;;
    back) echo '--expect-stop --autostash -C --json --brief --color --max-bytes --help -h' ;;
    finish) echo '--allow --include-diff -C --json --brief --color --max-bytes --help -h' ;;
    verify) echo '--base --old-base --review --include-diff --allow -C --json --brief --color --max-bytes --help -h' ;;
    check) echo '--command --setup --jobs -j --timeout --before --regressions --no-cache --clean -C --json --brief --color --max-bytes --help -h' ;;
    undo) echo '--redo --autostash --allow -C --json --brief --color --max-bytes --help -h' ;;
    backups) echo '--prune -C --json --brief --color --max-bytes --help -h' ;;
    conflicts) echo '--context --include-file-diffs --full --from-region -C --json --brief --color --max-bytes --help -h' ;;
    resolve) echo '--take --region --region-text --answer --run --content --edit -e --adapt --reopen --proceed --skip-empty --expect-stop --allow -C --json --brief --color --max-bytes --help -h' ;;
    history) echo '--since --until --limit -n -C --json --brief --color --max-bytes --help -h' ;;
    diff) echo '--since-sha --since-timestamp --per-commit --limit -n -C --json --brief --color --max-bytes --help -h' ;;
    read) echo '--revision --lines -C --json --brief --color --max-bytes --help -h' ;;
    sync) echo '--direction --dry-run --on-conflict -C --json --brief --color --max-bytes --help -h' ;;
    mcp) echo '--tools -C --json --brief --color --max-bytes --help -h' ;;
    setup) echo '--prefix --agent-guide --skill --hooks --remove -C --json --brief --color --max-bytes --help -h' ;;
    esac
}

# Sets `kind` to what follows flag $2 of verb $1, or to the verb's own argument when $2 is empty.
__git_rebase_safe_kind() {
    kind=
    case $1:$2 in
    '':) kind='revisions status preflight start proceed continue skip abort restack push changes absorb reword amend split todo back finish verify check undo backups conflicts resolve history diff read sync mcp setup' ;;
    *:-C) kind=files ;;
    *:--color) kind='words auto always never' ;;
    *:--max-bytes) kind=nothing ;;
    '':--onto) kind=revisions ;;
    '':--branch) kind=nothing ;;
    '':--switch-to) kind=revisions ;;
    '':--todo) kind=files ;;
    '':--edit) kind=revisions ;;
    '':--reword) kind=revisions ;;
    '':--drop) kind=revisions ;;
    '':--fixup) kind=revisions ;;
    '':--squash) kind=revisions ;;
    '':--move) kind=revisions ;;
    '':--check-command) kind=nothing ;;
    '':--check-timeout) kind=nothing ;;
    '':--allow) kind='words unverified_run dropped_commits duplicate_commits foreign_commits merges_in_range no_merge_base published branch_moved markers empty_commit reverted_change unexplained_change split_incomplete orphaned_fixup check_failed lost_commit folded_commit branch_change message_changed author_changed base_rewritten ref_not_moved' ;;
    '':--exec | '':-x) kind=nothing ;;
    '':--strategy-option | '':-X) kind=nothing ;;
    '':--gpg-sign | '':-S) kind=nothing ;;
    '':--trailer) kind=nothing ;;
    '':--empty) kind='words drop keep stop' ;;
    preflight:) kind=revisions ;;
    preflight:--onto) kind=revisions ;;
    preflight:--branch) kind=nothing ;;
    preflight:--switch-to) kind=revisions ;;
    preflight:--todo) kind=files ;;
    preflight:--edit) kind=revisions ;;
    preflight:--reword) kind=revisions ;;
    preflight:--drop) kind=revisions ;;
    preflight:--fixup) kind=revisions ;;
    preflight:--squash) kind=revisions ;;
    preflight:--move) kind=revisions ;;
    preflight:--check-command) kind=nothing ;;
    preflight:--check-timeout) kind=nothing ;;
    preflight:--allow) kind='words unverified_run dropped_commits duplicate_commits foreign_commits merges_in_range no_merge_base published branch_moved markers empty_commit reverted_change unexplained_change split_incomplete orphaned_fixup check_failed lost_commit folded_commit branch_change message_changed author_changed base_rewritten ref_not_moved' ;;
    preflight:--exec | preflight:-x) kind=nothing ;;
    preflight:--strategy-option | preflight:-X) kind=nothing ;;
    preflight:--gpg-sign | preflight:-S) kind=nothing ;;
    preflight:--trailer) kind=nothing ;;
    preflight:--empty) kind='words drop keep stop' ;;
    start:) kind=revisions ;;
    start:--onto) kind=revisions ;;
    start:--branch) kind=nothing ;;
    start:--switch-to) kind=revisions ;;
    start:--todo) kind=files ;;
    start:--edit) kind=revisions ;;
    start:--reword) kind=revisions ;;
    start:--drop) kind=revisions ;;
    start:--fixup) kind=revisions ;;
    start:--squash) kind=revisions ;;
    start:--move) kind=revisions ;;
    start:--check-command) kind=nothing ;;
    start:--check-timeout) kind=nothing ;;
    start:--allow) kind='words unverified_run dropped_commits duplicate_commits foreign_commits merges_in_range no_merge_base published branch_moved markers empty_commit reverted_change unexplained_change split_incomplete orphaned_fixup check_failed lost_commit folded_commit branch_change message_changed author_changed base_rewritten ref_not_moved' ;;
    start:--exec | start:-x) kind=nothing ;;
    start:--strategy-option | start:-X) kind=nothing ;;
    start:--gpg-sign | start:-S) kind=nothing ;;
    start:--trailer) kind=nothing ;;
    start:--empty) kind='words drop keep stop' ;;
    proceed:--message | proceed:-m | continue:--message | continue:-m) kind=nothing ;;
    proceed:--expect-stop | continue:--expect-stop) kind=nothing ;;
    proceed:--expect-head | continue:--expect-head) kind=nothing ;;
    proceed:--allow | continue:--allow) kind='words unverified_run dropped_commits duplicate_commits foreign_commits merges_in_range no_merge_base published branch_moved markers empty_commit reverted_change unexplained_change split_incomplete orphaned_fixup check_failed lost_commit folded_commit branch_change message_changed author_changed base_rewritten ref_not_moved' ;;
    skip:--expect-stop) kind=nothing ;;
    skip:--allow) kind='words unverified_run dropped_commits duplicate_commits foreign_commits merges_in_range no_merge_base published branch_moved markers empty_commit reverted_change unexplained_change split_incomplete orphaned_fixup check_failed lost_commit folded_commit branch_change message_changed author_changed base_rewritten ref_not_moved' ;;
    abort:--allow) kind='words unverified_run dropped_commits duplicate_commits foreign_commits merges_in_range no_merge_base published branch_moved markers empty_commit reverted_change unexplained_change split_incomplete orphaned_fixup check_failed lost_commit folded_commit branch_change message_changed author_changed base_rewritten ref_not_moved' ;;
    restack:) kind=revisions ;;
    restack:--onto) kind=revisions ;;
    restack:--allow) kind='words unverified_run dropped_commits duplicate_commits foreign_commits merges_in_range no_merge_base published branch_moved markers empty_commit reverted_change unexplained_change split_incomplete orphaned_fixup check_failed lost_commit folded_commit branch_change message_changed author_changed base_rewritten ref_not_moved' ;;
    push:) kind=revisions ;;
    push:--allow) kind='words unverified_run dropped_commits duplicate_commits foreign_commits merges_in_range no_merge_base published branch_moved markers empty_commit reverted_change unexplained_change split_incomplete orphaned_fixup check_failed lost_commit folded_commit branch_change message_changed author_changed base_rewritten ref_not_moved' ;;
    changes:) kind=revisions ;;
    changes:--base) kind=revisions ;;
    changes:--path) kind=files ;;
    absorb:) kind=files ;;
    absorb:--into) kind=revisions ;;
    absorb:--from) kind=revisions ;;
    absorb:--base) kind=revisions ;;
    absorb:--allow) kind='words unverified_run dropped_commits duplicate_commits foreign_commits merges_in_range no_merge_base published branch_moved markers empty_commit reverted_change unexplained_change split_incomplete orphaned_fixup check_failed lost_commit folded_commit branch_change message_changed author_changed base_rewritten ref_not_moved' ;;
    reword:) kind=revisions ;;
    reword:--message | reword:-m) kind=nothing ;;
    reword:--subject) kind=nothing ;;
    reword:--author) kind=nothing ;;
    reword:--allow) kind='words unverified_run dropped_commits duplicate_commits foreign_commits merges_in_range no_merge_base published branch_moved markers empty_commit reverted_change unexplained_change split_incomplete orphaned_fixup check_failed lost_commit folded_commit branch_change message_changed author_changed base_rewritten ref_not_moved' ;;
    amend:--message | amend:-m) kind=nothing ;;
    amend:--subject) kind=nothing ;;
    amend:--author) kind=nothing ;;
    amend:--allow) kind='words unverified_run dropped_commits duplicate_commits foreign_commits merges_in_range no_merge_base published branch_moved markers empty_commit reverted_change unexplained_change split_incomplete orphaned_fixup check_failed lost_commit folded_commit branch_change message_changed author_changed base_rewritten ref_not_moved' ;;
    split:) kind=revisions ;;
    split:--piece) kind=nothing ;;
    split:--message | split:-m) kind=nothing ;;
    split:--path) kind=files ;;
    split:--hunk) kind=nothing ;;
    split:--allow) kind='words unverified_run dropped_commits duplicate_commits foreign_commits merges_in_range no_merge_base published branch_moved markers empty_commit reverted_change unexplained_change split_incomplete orphaned_fixup check_failed lost_commit folded_commit branch_change message_changed author_changed base_rewritten ref_not_moved' ;;
    todo:--set) kind=files ;;
    todo:--allow) kind='words unverified_run dropped_commits duplicate_commits foreign_commits merges_in_range no_merge_base published branch_moved markers empty_commit reverted_change unexplained_change split_incomplete orphaned_fixup check_failed lost_commit folded_commit branch_change message_changed author_changed base_rewritten ref_not_moved' ;;
    back:--expect-stop) kind=nothing ;;
    finish:--allow) kind='words unverified_run dropped_commits duplicate_commits foreign_commits merges_in_range no_merge_base published branch_moved markers empty_commit reverted_change unexplained_change split_incomplete orphaned_fixup check_failed lost_commit folded_commit branch_change message_changed author_changed base_rewritten ref_not_moved' ;;
    verify:) kind=revisions ;;
    verify:--base) kind=revisions ;;
    verify:--old-base) kind=revisions ;;
    verify:--allow) kind='words unverified_run dropped_commits duplicate_commits foreign_commits merges_in_range no_merge_base published branch_moved markers empty_commit reverted_change unexplained_change split_incomplete orphaned_fixup check_failed lost_commit folded_commit branch_change message_changed author_changed base_rewritten ref_not_moved' ;;
    check:) kind=revisions ;;
    check:--command) kind=nothing ;;
    check:--setup) kind=nothing ;;
    check:--jobs | check:-j) kind=nothing ;;
    check:--timeout) kind=nothing ;;
    check:--before) kind=revisions ;;
    undo:) kind=nothing ;;
    undo:--allow) kind='words unverified_run dropped_commits duplicate_commits foreign_commits merges_in_range no_merge_base published branch_moved markers empty_commit reverted_change unexplained_change split_incomplete orphaned_fixup check_failed lost_commit folded_commit branch_change message_changed author_changed base_rewritten ref_not_moved' ;;
    backups:--prune) kind=nothing ;;
    conflicts:) kind=conflicted ;;
    conflicts:--context) kind=nothing ;;
    conflicts:--from-region) kind=nothing ;;
    resolve:) kind=conflicted ;;
    resolve:--take) kind='words branch replaying both both-reversed composed prefer-branch prefer-replaying insertions higher-version renamed list moved' ;;
    resolve:--region) kind=nothing ;;
    resolve:--region-text) kind=nothing ;;
    resolve:--answer) kind=conflicted ;;
    resolve:--run) kind=nothing ;;
    resolve:--content) kind=files ;;
    resolve:--expect-stop) kind=nothing ;;
    resolve:--allow) kind='words unverified_run dropped_commits duplicate_commits foreign_commits merges_in_range no_merge_base published branch_moved markers empty_commit reverted_change unexplained_change split_incomplete orphaned_fixup check_failed lost_commit folded_commit branch_change message_changed author_changed base_rewritten ref_not_moved' ;;
    history:) kind=files ;;
    history:--since) kind=nothing ;;
    history:--until) kind=nothing ;;
    history:--limit | history:-n) kind=nothing ;;
    diff:) kind=files ;;
    diff:--since-sha) kind=nothing ;;
    diff:--since-timestamp) kind=nothing ;;
    diff:--limit | diff:-n) kind=nothing ;;
    read:) kind=files ;;
    read:--revision) kind=revisions ;;
    read:--lines) kind=nothing ;;
    sync:--direction) kind='words pull push both' ;;
    sync:--on-conflict) kind='words auto siblings stop abort' ;;
    mcp:--tools) kind='words rebase notes all' ;;
    setup:--prefix) kind=files ;;
    setup:--skill) kind=files ;;
    esac
}

# Offers $1 when it goes on from what was typed.
__git_rebase_safe_offer() {
    local word
    printf -v word %q "$1"
    [[ $word == "$typed"* ]] && COMPREPLY+=("$word ")
}

_git_rebase_safe() {
    local verb= flag= kind= typed=$cur word i
    local -a place=(${__git_C_args[@]+"${__git_C_args[@]}"})
    COMPREPLY=()
    for ((i = ${__git_cmd_idx:-1} + 1; i < cword; i++)); do
        word=${words[i]}
        if [[ -n $flag ]]; then
            [[ $flag == -C ]] && place+=(-C "${word/#\~/$HOME}")
            flag=
        elif [[ $word == -* ]]; then
            __git_rebase_safe_kind "$verb" "$word"
            [[ -n $kind ]] && flag=$word
        elif [[ -z $verb ]]; then
            # A first word that is no verb is BASE.
            verb=$word
            [[ -n $(__git_rebase_safe_flags "$verb") ]] || verb=start
        fi
    done
    [[ -z $flag && $cur == --*=* ]] && flag=${cur%%=*}
    # Bash replaces only what follows the last `=`: --onto=REV, REV=TARGET.
    typed=${typed##*=}

    if [[ -z $flag && $cur == -* ]]; then
        kind="words $(__git_rebase_safe_flags "$verb")"
    else
        __git_rebase_safe_kind "$verb" "$flag"
    fi
    # With nothing offered, bash falls back on file names.
    [[ $kind == files ]] && return 0
    compopt +o default +o bashdefault 2>/dev/null
    case $kind in
    words\ *)
        for word in ${kind#words }; do __git_rebase_safe_offer "$word"; done
        ;;
    revisions*)
        for word in ${kind#revisions}; do __git_rebase_safe_offer "$word"; done
        while IFS= read -r word; do __git_rebase_safe_offer "$word"; done < <(
            echo HEAD
            git ${place[@]+"${place[@]}"} for-each-ref --format='%(refname:strip=2)' \
                refs/heads refs/remotes refs/tags 2>/dev/null
        )
        ;;
    conflicted)
        while IFS= read -r -d '' word; do __git_rebase_safe_offer "${word#*$'\t'}"; done < <(
            git ${place[@]+"${place[@]}"} ls-files -z --unmerged -- :/ 2>/dev/null
        )
        ;;
    esac
    return 0
}

# The program called by its own name.
__git_rebase_safe_main() {
    local cur=${COMP_WORDS[COMP_CWORD]} cword=$COMP_CWORD __git_cmd_idx=0
    local -a words=("${COMP_WORDS[@]}")
    declare -F _get_comp_words_by_ref >/dev/null && _get_comp_words_by_ref -n =: cur words cword
    _git_rebase_safe
}
complete -o bashdefault -o default -o nospace -F __git_rebase_safe_main git-rebase-safe
