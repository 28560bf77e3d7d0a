# Completion of `git rebase-safe` for bash. Git's own completion loads this file and calls _git_rebase_safe.

# Prints the flags of verb $1.
__git_rebase_safe_flags() {
    case $1 in
    # FLAGS
    esac
}

# Sets `kind` to what follows flag $2 of verb $1, or to the verb's own argument when $2 is empty.
__git_rebase_safe_kind() {
    kind=
    case $1:$2 in
    # VALUES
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
