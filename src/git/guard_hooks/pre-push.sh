# Refuses to push a rewrite whose verdict is not ok.
rebase_safe_hook=pre-push
rebase_safe_applies() {
    true
}
