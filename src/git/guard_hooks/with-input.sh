# This file may be sourced by another hook, which then needs the input too.
if [ -z "${REBASE_SAFE_DRIVING-}" ] && rebase_safe_applies "$@"; then
    rebase_safe_input=$(cat)
    case $rebase_safe_hook:$rebase_safe_input in
    pre-push:?* | post-rewrite:* | *' HEAD'* | *' refs/heads/'*)
        printf '%s\n' "$rebase_safe_input" | rebase_safe_call "$rebase_safe_hook" "$@" || exit 1
        ;;
    esac
    [ -z "$rebase_safe_input" ] || exec <<EOF
$rebase_safe_input
EOF
fi
