# Stands in front of git, and in for hooks and a filter. It counts its calls, and causes $FAULT at call $FAULT_AT.
role=${0##*/}
work() {
    case $role in
    git) "$REAL_GIT" "$@" ;;
    filter) cat ;;
    esac
}

# Another process has none of the variables that ours sets for git.
other() {
    (cd "$FAULT_ROOT" && env -i PATH="$PATH" HOME="$HOME" GIT_CONFIG_NOSYSTEM=1 "$REAL_GIT" "$@") </dev/null >/dev/null 2>&1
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
    # What succeeds is written down for the test.
    commit)
        echo 'committed meanwhile' >"$FAULT_ROOT/late.txt"
        other add late.txt && other commit -m Late late.txt && cp "$FAULT_ROOT/.git/HEAD" "$HOME/committed-on"
        ;;
    switch) other checkout bystander ;;
    save) for file in a.txt unstaged.txt; do echo "$file saved meanwhile" >>"$FAULT_ROOT/$file"; done ;;
    terminate) kill -TERM $PPID ;;
    # Permissions do not stop root. A folder where the new journal is to be written does.
    journal) for run in "$FAULT_ROOT"/.git/rebase-safe/runs/*/; do [ -d "$run" ] && mkdir -p "$run/journal.json.new"; done ;;
    esac
fi
[ "$role" = git ] && exec "$REAL_GIT" "$@"
work "$@"
