# Stands in front of git, and in for hooks and a filter. It counts its calls, and causes $FAULT at call $FAULT_AT.
role=${0##*/}
work() {
    case $role in
    git) "$REAL_GIT" "$@" ;;
    filter) cat ;;
    esac
}

set -C
call=1
until { true >"$FAULT_CALLS/$call"; } 2>/dev/null; do call=$((call + 1)); done
set +C

[ "$FAULT" = survey ] && echo "$role $*" >"$FAULT_CALLS/$call"

if [ "$call" = "$FAULT_AT" ]; then
    case $FAULT in
    kill-before) kill -KILL $PPID; exit 1 ;;
    kill-after) work "$@"; kill -KILL $PPID; exit 1 ;;
    kill-inside) kill -KILL 0 ;;
    fail) echo 'fatal: made to fail' >&2; exit 128 ;;
    # A terminal sends Ctrl-C to the whole group.
    interrupt | interrupt-inside) kill -INT 0 ;;
    terminate) kill -TERM $PPID ;;
    # Permissions do not stop root. A folder where the new journal is to be written does.
    journal) for run in "$FAULT_ROOT"/.git/rebase-safe/runs/*/; do [ -d "$run" ] && mkdir -p "$run/journal.json.new"; done ;;
    esac
fi
[ "$role" = git ] && exec "$REAL_GIT" "$@"
work "$@"
