function __git_rebase_safe_revisions
    echo HEAD
    git for-each-ref --format='%(refname:strip=2)' refs/heads refs/remotes refs/tags 2>/dev/null
end

function __git_rebase_safe_conflicted
    git ls-files -z --unmerged -- :/ 2>/dev/null | string split0 | string replace -r '^[^\t]*\t' ''
end

function __git_rebase_safe_has_no_verb
    not __fish_seen_subcommand_from status preflight start proceed continue skip abort restack push changes absorb reword amend split todo back finish verify check undo backups conflicts resolve history diff read sync mcp setup
end

# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_git_rebase_safe_global_optspecs
    string join \n C= json brief color= max-bytes= onto= branch= dry-run switch-to= f/no-ff keep-base root r/rebase-merges no-rebase-merges autosquash no-autosquash update-refs no-update-refs autostash no-autostash todo= i/interactive edit= edit-every break-first reword= drop= fixup= squash= move= signoff check-command= check-edits-only no-check-halts check-timeout= no-in-memory auto-resolve reuse resolve-once allow= fork-point x/exec= X/strategy-option= S/gpg-sign= no-gpg-sign trailer= committer-date-is-author-date reset-author-date empty= no-keep-empty reapply-cherry-picks rebase-cousins no-verify v/stat q/quiet continue skip abort quit edit-todo show-current-patch h/help V/version
end

function __fish_git_rebase_safe_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_git_rebase_safe_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_git_rebase_safe_using_subcommand
    set -l cmd (__fish_git_rebase_safe_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l onto -d 'Land on REV, not BASE' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l branch -d 'Rebase this branch, with no checkout' -r -f
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l switch-to -d 'Check this out first' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l todo -d 'Steps, in git\'s todo syntax' -r -F
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l edit -d 'Stop at REV, to amend or split it' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l reword -d 'REV=MESSAGE: a new message' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l drop -d 'Leave out REV or A..B. Ranges also in --fixup, --squash and --move' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l fixup -d 'REV=TARGET: fold REV into TARGET' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l squash -d 'Like --fixup, and keep its message' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l move -d 'REV=AFTER: put REV behind AFTER; BASE means first' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l check-command -d 'Run on each commit; failure halts' -r -f
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l check-timeout -d 'Seconds a check may take' -r -f
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l allow -d 'Waive CODE[:REV]' -r -f -a "unverified_run\t''
dropped_commits\t''
duplicate_commits\t''
foreign_commits\t''
merges_in_range\t''
no_merge_base\t''
published\t''
branch_moved\t''
markers\t''
empty_commit\t''
reverted_change\t''
unexplained_change\t''
split_incomplete\t''
orphaned_fixup\t''
check_failed\t''
lost_commit\t''
folded_commit\t''
branch_change\t''
message_changed\t''
author_changed\t''
base_rewritten\t''
ref_not_moved\t''"
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -s x -l exec -d 'Add an exec step after each commit' -r -f
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -s X -l strategy-option -d 'An option for git\'s merge. Here `theirs` is your commit, and `ours` the base' -r -f
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -s S -l gpg-sign -d 'Sign the new commits; -SKEY names the key' -r -f
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l trailer -d 'Add a trailer to each message, such as \'Reviewed-by: NAME\'' -r -f
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l empty -d 'What to do with a commit that has nothing left to change [default: stop]' -r -f -a "drop\t''
keep\t''
stop\t''"
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l dry-run -d 'Preview, with --branch'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -s f -l no-ff -d 'Make every commit anew'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l keep-base -d 'Stay where it forked'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l root -d 'Replay down to the root'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -s r -l rebase-merges -d 'Keep merges'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l no-rebase-merges -d 'Ignore rebase.rebaseMerges'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l autosquash -d 'Fold in fixup!, squash! and amend!'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l no-autosquash -d 'Ignore rebase.autoSquash'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l update-refs -d 'Carry branches in the range'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l no-update-refs -d 'Ignore rebase.updateRefs'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l autostash -d 'Stash uncommitted changes'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l no-autostash -d 'Ignore rebase.autoStash'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -s i -l interactive -d 'Edit the todo in your editor; it is checked before anything starts'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l edit-every -d 'Stop at every commit'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l break-first -d 'Stop before the first commit'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l signoff -d 'Add Signed-off-by'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l check-edits-only -d 'Check only edited commits'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l no-check-halts -d 'Only report it, at stops and the end'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l no-in-memory -d 'Let git make every commit'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l auto-resolve -d 'Compose where automatic'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l reuse -d 'Answer as before'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l resolve-once -d 'One stop for the whole branch'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l fork-point -d 'Leave out the commits that BASE once had, by its reflog'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l no-gpg-sign -d 'Ignore commit.gpgSign'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l committer-date-is-author-date -d 'Give each commit its author date as its committer date'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l reset-author-date -d 'Give each commit the present as its author date'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l no-keep-empty -d 'Drop the commits that were empty to begin with'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l reapply-cherry-picks -d 'Replay even the commits that the base has'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l rebase-cousins -d 'Like --rebase-merges, with side branches that fork below the base moved onto it too'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l no-verify -d 'Do not run the pre-rebase hook'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -s v -l stat -d 'Show which files the base has changed'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -s q -l quiet -d 'Print only warnings, unless the run stops or fails'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l continue -d 'Commit what is staged and go on'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l skip -d 'Drop the commit being applied and go on'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l abort -d 'Give up and return to the start'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l quit -d 'Give up and stay'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l edit-todo -d 'Edit the steps that are left'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -l show-current-patch -d 'Show the commit being applied'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -s V -l version -d 'Print version'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "status" -d 'Say where a rebase, cherry-pick, revert, merge or am stands, and what to do next'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "preflight" -d 'Show what `start` would do with the same arguments, and what will conflict'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "start" -d 'Rebase or edit the current branch, with a backup and a verdict'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "proceed" -d 'Commit what is staged and go on with the rebase, cherry-pick, revert, merge or am'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "continue" -d 'Commit what is staged and go on with the rebase, cherry-pick, revert, merge or am'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "skip" -d 'Drop the commit being applied, and go on; the files are saved first'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "abort" -d 'Return to the start, also from unverified; what is overwritten is saved'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "restack" -d 'Put each branch of a stack on its parent\'s tip, also after a squash-merge'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "push" -d 'Push rewritten branches, and never replace a commit unaccounted for'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "changes" -d 'List uncommitted hunks, where `absorb` would put each, and the commits'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "absorb" -d 'Put uncommitted changes into the commits they belong to'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "reword" -d 'Give any commit a new message or author; uncommitted work stays'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "amend" -d 'Amend the commit a rebase is stopped on'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "split" -d 'Split any commit in one call, or the one a rebase is stopped on'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "todo" -d 'List or replace the steps left in a rebase'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "back" -d 'Return to the previous stop; the work since is saved first'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "finish" -d 'Judge and close an ended run; needed only in state unverified'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "verify" -d 'Account for every commit and line of any tool\'s rewrite'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "check" -d 'Test every commit in scratch worktrees, and say which the rewrite broke'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "undo" -d 'Take a finished run back, keeping uncommitted work'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "backups" -d 'List past runs and saved work, with how to restore each'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "conflicts" -d 'Show each conflict as what the two sides did to their base'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "resolve" -d 'Answer conflicts and stage the result'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "history" -d 'List the commits that touched a file or folder, newest first, through renames'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "diff" -d 'Show how a file or folder changed since a commit or a time, through renames'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "read" -d 'Read a file, now or at a commit, through renames'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "sync" -d 'Pull with a rebase, then push; never forces'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "mcp" -d 'Serve every verb to an agent, as MCP tools on standard input and output'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_needs_command" -f -a "setup" -d 'Install the man pages and shell completions, or hooks that guard plain git'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand status" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand status" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand status" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand status" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand status" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand status" -s h -l help -d 'Print help'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l onto -d 'Land on REV, not BASE' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l branch -d 'Rebase this branch, with no checkout' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l switch-to -d 'Check this out first' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l todo -d 'Steps, in git\'s todo syntax' -r -F
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l edit -d 'Stop at REV, to amend or split it' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l reword -d 'REV=MESSAGE: a new message' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l drop -d 'Leave out REV or A..B. Ranges also in --fixup, --squash and --move' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l fixup -d 'REV=TARGET: fold REV into TARGET' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l squash -d 'Like --fixup, and keep its message' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l move -d 'REV=AFTER: put REV behind AFTER; BASE means first' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l check-command -d 'Run on each commit; failure halts' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l check-timeout -d 'Seconds a check may take' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l allow -d 'Waive CODE[:REV]' -r -f -a "unverified_run\t''
dropped_commits\t''
duplicate_commits\t''
foreign_commits\t''
merges_in_range\t''
no_merge_base\t''
published\t''
branch_moved\t''
markers\t''
empty_commit\t''
reverted_change\t''
unexplained_change\t''
split_incomplete\t''
orphaned_fixup\t''
check_failed\t''
lost_commit\t''
folded_commit\t''
branch_change\t''
message_changed\t''
author_changed\t''
base_rewritten\t''
ref_not_moved\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -s x -l exec -d 'Add an exec step after each commit' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -s X -l strategy-option -d 'An option for git\'s merge. Here `theirs` is your commit, and `ours` the base' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -s S -l gpg-sign -d 'Sign the new commits; -SKEY names the key' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l trailer -d 'Add a trailer to each message, such as \'Reviewed-by: NAME\'' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l empty -d 'What to do with a commit that has nothing left to change [default: stop]' -r -f -a "drop\t''
keep\t''
stop\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l dry-run -d 'Preview, with --branch'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -s f -l no-ff -d 'Make every commit anew'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l keep-base -d 'Stay where it forked'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l root -d 'Replay down to the root'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -s r -l rebase-merges -d 'Keep merges'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l no-rebase-merges -d 'Ignore rebase.rebaseMerges'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l autosquash -d 'Fold in fixup!, squash! and amend!'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l no-autosquash -d 'Ignore rebase.autoSquash'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l update-refs -d 'Carry branches in the range'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l no-update-refs -d 'Ignore rebase.updateRefs'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l autostash -d 'Stash uncommitted changes'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l no-autostash -d 'Ignore rebase.autoStash'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -s i -l interactive -d 'Edit the todo in your editor; it is checked before anything starts'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l edit-every -d 'Stop at every commit'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l break-first -d 'Stop before the first commit'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l signoff -d 'Add Signed-off-by'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l check-edits-only -d 'Check only edited commits'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l no-check-halts -d 'Only report it, at stops and the end'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l no-in-memory -d 'Let git make every commit'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l auto-resolve -d 'Compose where automatic'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l reuse -d 'Answer as before'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l resolve-once -d 'One stop for the whole branch'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l fork-point -d 'Leave out the commits that BASE once had, by its reflog'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l no-gpg-sign -d 'Ignore commit.gpgSign'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l committer-date-is-author-date -d 'Give each commit its author date as its committer date'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l reset-author-date -d 'Give each commit the present as its author date'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l no-keep-empty -d 'Drop the commits that were empty to begin with'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l reapply-cherry-picks -d 'Replay even the commits that the base has'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l rebase-cousins -d 'Like --rebase-merges, with side branches that fork below the base moved onto it too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l no-verify -d 'Do not run the pre-rebase hook'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -s v -l stat -d 'Show which files the base has changed'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -s q -l quiet -d 'Print only warnings, unless the run stops or fails'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l git-spelling -d 'The call had no verb, so it means what it would mean to git'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l onto -d 'Land on REV, not BASE' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l branch -d 'Rebase this branch, with no checkout' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l switch-to -d 'Check this out first' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l todo -d 'Steps, in git\'s todo syntax' -r -F
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l edit -d 'Stop at REV, to amend or split it' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l reword -d 'REV=MESSAGE: a new message' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l drop -d 'Leave out REV or A..B. Ranges also in --fixup, --squash and --move' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l fixup -d 'REV=TARGET: fold REV into TARGET' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l squash -d 'Like --fixup, and keep its message' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l move -d 'REV=AFTER: put REV behind AFTER; BASE means first' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l check-command -d 'Run on each commit; failure halts' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l check-timeout -d 'Seconds a check may take' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l allow -d 'Waive CODE[:REV]' -r -f -a "unverified_run\t''
dropped_commits\t''
duplicate_commits\t''
foreign_commits\t''
merges_in_range\t''
no_merge_base\t''
published\t''
branch_moved\t''
markers\t''
empty_commit\t''
reverted_change\t''
unexplained_change\t''
split_incomplete\t''
orphaned_fixup\t''
check_failed\t''
lost_commit\t''
folded_commit\t''
branch_change\t''
message_changed\t''
author_changed\t''
base_rewritten\t''
ref_not_moved\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -s x -l exec -d 'Add an exec step after each commit' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -s X -l strategy-option -d 'An option for git\'s merge. Here `theirs` is your commit, and `ours` the base' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -s S -l gpg-sign -d 'Sign the new commits; -SKEY names the key' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l trailer -d 'Add a trailer to each message, such as \'Reviewed-by: NAME\'' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l empty -d 'What to do with a commit that has nothing left to change [default: stop]' -r -f -a "drop\t''
keep\t''
stop\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l dry-run -d 'Preview, with --branch'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -s f -l no-ff -d 'Make every commit anew'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l keep-base -d 'Stay where it forked'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l root -d 'Replay down to the root'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -s r -l rebase-merges -d 'Keep merges'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l no-rebase-merges -d 'Ignore rebase.rebaseMerges'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l autosquash -d 'Fold in fixup!, squash! and amend!'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l no-autosquash -d 'Ignore rebase.autoSquash'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l update-refs -d 'Carry branches in the range'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l no-update-refs -d 'Ignore rebase.updateRefs'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l autostash -d 'Stash uncommitted changes'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l no-autostash -d 'Ignore rebase.autoStash'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -s i -l interactive -d 'Edit the todo in your editor; it is checked before anything starts'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l edit-every -d 'Stop at every commit'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l break-first -d 'Stop before the first commit'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l signoff -d 'Add Signed-off-by'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l check-edits-only -d 'Check only edited commits'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l no-check-halts -d 'Only report it, at stops and the end'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l no-in-memory -d 'Let git make every commit'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l auto-resolve -d 'Compose where automatic'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l reuse -d 'Answer as before'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l resolve-once -d 'One stop for the whole branch'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l fork-point -d 'Leave out the commits that BASE once had, by its reflog'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l no-gpg-sign -d 'Ignore commit.gpgSign'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l committer-date-is-author-date -d 'Give each commit its author date as its committer date'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l reset-author-date -d 'Give each commit the present as its author date'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l no-keep-empty -d 'Drop the commits that were empty to begin with'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l reapply-cherry-picks -d 'Replay even the commits that the base has'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l rebase-cousins -d 'Like --rebase-merges, with side branches that fork below the base moved onto it too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l no-verify -d 'Do not run the pre-rebase hook'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -s v -l stat -d 'Show which files the base has changed'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -s q -l quiet -d 'Print only warnings, unless the run stops or fails'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l git-spelling -d 'The call had no verb, so it means what it would mean to git'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand proceed" -s m -l message -d 'A new message' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand proceed" -l expect-stop -d 'Only at this stop_id' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand proceed" -l expect-head -d 'Only if HEAD is this' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand proceed" -l allow -d 'Waive CODE[:REV]' -r -f -a "unverified_run\t''
dropped_commits\t''
duplicate_commits\t''
foreign_commits\t''
merges_in_range\t''
no_merge_base\t''
published\t''
branch_moved\t''
markers\t''
empty_commit\t''
reverted_change\t''
unexplained_change\t''
split_incomplete\t''
orphaned_fixup\t''
check_failed\t''
lost_commit\t''
folded_commit\t''
branch_change\t''
message_changed\t''
author_changed\t''
base_rewritten\t''
ref_not_moved\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand proceed" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand proceed" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand proceed" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand proceed" -l no-keep-stop -d 'No second stop at an edit or reword'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand proceed" -l auto-resolve -d 'Compose where automatic'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand proceed" -l reuse -d 'Answer as before'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand proceed" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand proceed" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand proceed" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand continue" -s m -l message -d 'A new message' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand continue" -l expect-stop -d 'Only at this stop_id' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand continue" -l expect-head -d 'Only if HEAD is this' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand continue" -l allow -d 'Waive CODE[:REV]' -r -f -a "unverified_run\t''
dropped_commits\t''
duplicate_commits\t''
foreign_commits\t''
merges_in_range\t''
no_merge_base\t''
published\t''
branch_moved\t''
markers\t''
empty_commit\t''
reverted_change\t''
unexplained_change\t''
split_incomplete\t''
orphaned_fixup\t''
check_failed\t''
lost_commit\t''
folded_commit\t''
branch_change\t''
message_changed\t''
author_changed\t''
base_rewritten\t''
ref_not_moved\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand continue" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand continue" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand continue" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand continue" -l no-keep-stop -d 'No second stop at an edit or reword'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand continue" -l auto-resolve -d 'Compose where automatic'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand continue" -l reuse -d 'Answer as before'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand continue" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand continue" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand continue" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand skip" -l expect-stop -d 'Only at this stop_id' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand skip" -l allow -d 'orphaned_fixup keeps its fixups' -r -f -a "unverified_run\t''
dropped_commits\t''
duplicate_commits\t''
foreign_commits\t''
merges_in_range\t''
no_merge_base\t''
published\t''
branch_moved\t''
markers\t''
empty_commit\t''
reverted_change\t''
unexplained_change\t''
split_incomplete\t''
orphaned_fixup\t''
check_failed\t''
lost_commit\t''
folded_commit\t''
branch_change\t''
message_changed\t''
author_changed\t''
base_rewritten\t''
ref_not_moved\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand skip" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand skip" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand skip" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand skip" -l auto-resolve -d 'Compose where automatic'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand skip" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand skip" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand skip" -s h -l help -d 'Print help'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand abort" -l allow -d 'Waive branch_moved' -r -f -a "unverified_run\t''
dropped_commits\t''
duplicate_commits\t''
foreign_commits\t''
merges_in_range\t''
no_merge_base\t''
published\t''
branch_moved\t''
markers\t''
empty_commit\t''
reverted_change\t''
unexplained_change\t''
split_incomplete\t''
orphaned_fixup\t''
check_failed\t''
lost_commit\t''
folded_commit\t''
branch_change\t''
message_changed\t''
author_changed\t''
base_rewritten\t''
ref_not_moved\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand abort" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand abort" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand abort" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand abort" -l quit -d 'Forget the rebase and stay where it has come to, as `git rebase --quit` does'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand abort" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand abort" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand abort" -s h -l help -d 'Print help'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand restack" -l onto -d 'Where the bottom goes' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand restack" -l allow -d 'Waive CODE[:REV]' -r -f -a "unverified_run\t''
dropped_commits\t''
duplicate_commits\t''
foreign_commits\t''
merges_in_range\t''
no_merge_base\t''
published\t''
branch_moved\t''
markers\t''
empty_commit\t''
reverted_change\t''
unexplained_change\t''
split_incomplete\t''
orphaned_fixup\t''
check_failed\t''
lost_commit\t''
folded_commit\t''
branch_change\t''
message_changed\t''
author_changed\t''
base_rewritten\t''
ref_not_moved\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand restack" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand restack" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand restack" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand restack" -l all -d 'Every local stack'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand restack" -l dry-run -d 'Only preview'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand restack" -l reuse -d 'Answer as before'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand restack" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand restack" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand restack" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand push" -l allow -d 'Waive CODE[:REV]' -r -f -a "unverified_run\t''
dropped_commits\t''
duplicate_commits\t''
foreign_commits\t''
merges_in_range\t''
no_merge_base\t''
published\t''
branch_moved\t''
markers\t''
empty_commit\t''
reverted_change\t''
unexplained_change\t''
split_incomplete\t''
orphaned_fixup\t''
check_failed\t''
lost_commit\t''
folded_commit\t''
branch_change\t''
message_changed\t''
author_changed\t''
base_rewritten\t''
ref_not_moved\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand push" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand push" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand push" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand push" -l stack -d 'The whole stack'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand push" -l dry-run -d 'Only preview'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand push" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand push" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand push" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand changes" -l base -d 'Use all commits after REV' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand changes" -l path -d 'Only these paths' -r -F
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand changes" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand changes" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand changes" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand changes" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand changes" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand changes" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand absorb" -l into -d 'REV=WHAT: put WHAT into REV: paths, hunk ids or ID:FROM-TO, with commas. REV alone takes all' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand absorb" -l from -d 'Move changes out of this commit' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand absorb" -l base -d 'Use all commits after REV' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand absorb" -l allow -d 'Waive CODE[:REV]' -r -f -a "unverified_run\t''
dropped_commits\t''
duplicate_commits\t''
foreign_commits\t''
merges_in_range\t''
no_merge_base\t''
published\t''
branch_moved\t''
markers\t''
empty_commit\t''
reverted_change\t''
unexplained_change\t''
split_incomplete\t''
orphaned_fixup\t''
check_failed\t''
lost_commit\t''
folded_commit\t''
branch_change\t''
message_changed\t''
author_changed\t''
base_rewritten\t''
ref_not_moved\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand absorb" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand absorb" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand absorb" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand absorb" -l fixups -d 'Only make fixup! commits'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand absorb" -l dry-run -d 'Only preview'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand absorb" -l no-update-refs -d 'Move no other branch'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand absorb" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand absorb" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand absorb" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand reword" -s m -l message -d 'The new message' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand reword" -l subject -d 'A new first line only' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand reword" -l author -d 'New \'Name <email>\'' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand reword" -l allow -d 'Waive CODE[:REV]' -r -f -a "unverified_run\t''
dropped_commits\t''
duplicate_commits\t''
foreign_commits\t''
merges_in_range\t''
no_merge_base\t''
published\t''
branch_moved\t''
markers\t''
empty_commit\t''
reverted_change\t''
unexplained_change\t''
split_incomplete\t''
orphaned_fixup\t''
check_failed\t''
lost_commit\t''
folded_commit\t''
branch_change\t''
message_changed\t''
author_changed\t''
base_rewritten\t''
ref_not_moved\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand reword" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand reword" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand reword" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand reword" -l dry-run -d 'Only preview'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand reword" -l no-update-refs -d 'Move no other branch'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand reword" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand reword" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand reword" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand amend" -s m -l message -d 'The new message' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand amend" -l subject -d 'A new first line only' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand amend" -l author -d 'New \'Name <email>\'' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand amend" -l allow -d 'Waive CODE[:REV]' -r -f -a "unverified_run\t''
dropped_commits\t''
duplicate_commits\t''
foreign_commits\t''
merges_in_range\t''
no_merge_base\t''
published\t''
branch_moved\t''
markers\t''
empty_commit\t''
reverted_change\t''
unexplained_change\t''
split_incomplete\t''
orphaned_fixup\t''
check_failed\t''
lost_commit\t''
folded_commit\t''
branch_change\t''
message_changed\t''
author_changed\t''
base_rewritten\t''
ref_not_moved\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand amend" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand amend" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand amend" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand amend" -s e -l edit -d 'Edit the message in your editor'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand amend" -s a -l stage-tracked -d 'First stage all tracked changes'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand amend" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand amend" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand amend" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand split" -l piece -d 'WHAT=MESSAGE: each piece in order, WHAT as in `absorb`. The rest keeps its message' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand split" -s m -l message -d 'At a stop: one piece\'s message' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand split" -l path -d 'A path for that piece' -r -F
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand split" -l hunk -d 'A hunk for it: ID or ID:FROM-TO' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand split" -l allow -d 'Waive CODE[:REV]' -r -f -a "unverified_run\t''
dropped_commits\t''
duplicate_commits\t''
foreign_commits\t''
merges_in_range\t''
no_merge_base\t''
published\t''
branch_moved\t''
markers\t''
empty_commit\t''
reverted_change\t''
unexplained_change\t''
split_incomplete\t''
orphaned_fixup\t''
check_failed\t''
lost_commit\t''
folded_commit\t''
branch_change\t''
message_changed\t''
author_changed\t''
base_rewritten\t''
ref_not_moved\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand split" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand split" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand split" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand split" -l uncommit -d 'Leave the rest uncommitted'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand split" -l dry-run -d 'Only preview'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand split" -l no-update-refs -d 'Move no other branch'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand split" -l rest -d 'All that is left'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand split" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand split" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand split" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand todo" -l set -d 'The new steps, in git\'s todo syntax' -r -F
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand todo" -l allow -d 'Waive CODE[:REV]' -r -f -a "unverified_run\t''
dropped_commits\t''
duplicate_commits\t''
foreign_commits\t''
merges_in_range\t''
no_merge_base\t''
published\t''
branch_moved\t''
markers\t''
empty_commit\t''
reverted_change\t''
unexplained_change\t''
split_incomplete\t''
orphaned_fixup\t''
check_failed\t''
lost_commit\t''
folded_commit\t''
branch_change\t''
message_changed\t''
author_changed\t''
base_rewritten\t''
ref_not_moved\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand todo" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand todo" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand todo" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand todo" -s e -l edit -d 'Edit them in your editor'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand todo" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand todo" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand todo" -s h -l help -d 'Print help'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand back" -l expect-stop -d 'Only at this stop_id' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand back" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand back" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand back" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand back" -l autostash -d 'Carry uncommitted changes'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand back" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand back" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand back" -s h -l help -d 'Print help'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand finish" -l allow -d 'Accept a finding: CODE[:REV]' -r -f -a "unverified_run\t''
dropped_commits\t''
duplicate_commits\t''
foreign_commits\t''
merges_in_range\t''
no_merge_base\t''
published\t''
branch_moved\t''
markers\t''
empty_commit\t''
reverted_change\t''
unexplained_change\t''
split_incomplete\t''
orphaned_fixup\t''
check_failed\t''
lost_commit\t''
folded_commit\t''
branch_change\t''
message_changed\t''
author_changed\t''
base_rewritten\t''
ref_not_moved\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand finish" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand finish" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand finish" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand finish" -l include-diff -d 'Add the changed lines'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand finish" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand finish" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand finish" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand verify" -l base -d 'What NEW landed on; needed with OLD' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand verify" -l old-base -d 'The BASE of an --onto rebase' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand verify" -l allow -d 'Accept a finding: CODE[:REV]' -r -f -a "unverified_run\t''
dropped_commits\t''
duplicate_commits\t''
foreign_commits\t''
merges_in_range\t''
no_merge_base\t''
published\t''
branch_moved\t''
markers\t''
empty_commit\t''
reverted_change\t''
unexplained_change\t''
split_incomplete\t''
orphaned_fixup\t''
check_failed\t''
lost_commit\t''
folded_commit\t''
branch_change\t''
message_changed\t''
author_changed\t''
base_rewritten\t''
ref_not_moved\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand verify" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand verify" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand verify" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand verify" -l review -d 'Describe it for a reviewer'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand verify" -l include-diff -d 'Add the changed lines'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand verify" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand verify" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand verify" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand check" -l command -d 'Default: rebaseSafe.checkCommand' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand check" -l setup -d 'Run once per worktree' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand check" -s j -l jobs -d 'Commits at once' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand check" -l timeout -d 'Seconds per commit' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand check" -l before -d 'Old tip to compare with' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand check" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand check" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand check" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand check" -l regressions -d 'Only broken commits count'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand check" -l no-cache -d 'Run all again'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand check" -l clean -d 'Remove worktrees and cache'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand check" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand check" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand check" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand undo" -l allow -d 'Waive branch_moved' -r -f -a "unverified_run\t''
dropped_commits\t''
duplicate_commits\t''
foreign_commits\t''
merges_in_range\t''
no_merge_base\t''
published\t''
branch_moved\t''
markers\t''
empty_commit\t''
reverted_change\t''
unexplained_change\t''
split_incomplete\t''
orphaned_fixup\t''
check_failed\t''
lost_commit\t''
folded_commit\t''
branch_change\t''
message_changed\t''
author_changed\t''
base_rewritten\t''
ref_not_moved\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand undo" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand undo" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand undo" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand undo" -l redo -d 'Undo an undo'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand undo" -l autostash -d 'Carry uncommitted changes'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand undo" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand undo" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand undo" -s h -l help -d 'Print help'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand backups" -l prune -d 'Delete those older than AGE, like 30d' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand backups" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand backups" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand backups" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand backups" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand backups" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand backups" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand conflicts" -l context -d 'Lines around a region (default 3)' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand conflicts" -l from-region -d 'Start at this region' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand conflicts" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand conflicts" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand conflicts" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand conflicts" -l include-file-diffs -d 'Add each side\'s whole diff'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand conflicts" -l full -d 'Elide nothing'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand conflicts" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand conflicts" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand conflicts" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -l take -d 'For every region, or the side to keep' -r -f -a "branch\t''
replaying\t''
both\t''
both-reversed\t''
composed\t''
prefer-branch\t''
prefer-replaying\t''
insertions\t''
higher-version\t''
renamed\t''
list\t''
moved\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -l region -d '[PATH:]N=CHOICE; `--take` for the rest' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -l region-text -d '[PATH:]N=TEXT: a region\'s lines' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -l answer -d 'PATH=CHOICE,CHOICE: for a file' -r -f -a "(__git_rebase_safe_conflicted)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -l run -d 'Command that regenerates it' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -l content -d 'The whole file' -r -F
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -l expect-stop -d 'Only at this stop_id' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -l allow -d 'Waive CODE' -r -f -a "unverified_run\t''
dropped_commits\t''
duplicate_commits\t''
foreign_commits\t''
merges_in_range\t''
no_merge_base\t''
published\t''
branch_moved\t''
markers\t''
empty_commit\t''
reverted_change\t''
unexplained_change\t''
split_incomplete\t''
orphaned_fixup\t''
check_failed\t''
lost_commit\t''
folded_commit\t''
branch_change\t''
message_changed\t''
author_changed\t''
base_rewritten\t''
ref_not_moved\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -s e -l edit -d 'Open the files in your editor first'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -l adapt -d 'Allow edits outside regions'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -l reopen -d 'Put the conflict back'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -l proceed -d 'Then go on'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -l skip-empty -d 'Skip it if it is now empty'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand history" -l since -d 'Committed since: 2026-04-01, ISO 8601, "3 days ago"' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand history" -l until -d 'Committed at or before' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand history" -s n -l limit -d 'At most, 1 to 100 [default: 20]' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand history" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand history" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand history" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand history" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand history" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand history" -s h -l help -d 'Print help'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand diff" -l since-sha -d 'From this commit; give this or a time' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand diff" -l since-timestamp -d 'From this time: 2026-04-01, ISO 8601, "3 days ago"' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand diff" -s n -l limit -d 'Commits at most, 1 to 100 [default: all]' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand diff" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand diff" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand diff" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand diff" -l per-commit -d 'A diff for each commit'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand diff" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand diff" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand diff" -s h -l help -d 'Print help'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand read" -l revision -d 'Any revision' -r -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand read" -l lines -d 'Only lines FROM:TO, counted from 1' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand read" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand read" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand read" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand read" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand read" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand read" -s h -l help -d 'Print help'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand sync" -l direction -d 'Which legs to run' -r -f -a "pull\t''
push\t''
both\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand sync" -l on-conflict -d 'auto: siblings for notes, abort for code, stop at a terminal' -r -f -a "auto\t''
siblings\t''
stop\t''
abort\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand sync" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand sync" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand sync" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand sync" -l dry-run -d 'Only preview the pull'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand sync" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand sync" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand sync" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand mcp" -l tools -d 'Which tools to offer' -r -f -a "rebase\t''
notes\t''
all\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand mcp" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand mcp" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand mcp" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand mcp" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand mcp" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand mcp" -s h -l help -d 'Print help'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand setup" -l prefix -d 'Install under DIR/share [default: ~/.local]' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand setup" -l skill -d 'Write that guide as an agent skill into DIR, such as .agents/skills or .claude/skills, and install nothing else' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand setup" -s C -d 'Run as if started in DIR' -r -f -a "(__fish_complete_directories)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand setup" -l color -d 'When to use colour' -r -f -a "auto\t''
always\t''
never\t''"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand setup" -l max-bytes -d 'Cut the report to N bytes, and say what is missing' -r -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand setup" -l agent-guide -d 'Install nothing; print a short guide for agents that have only a shell, to paste into AGENTS.md'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand setup" -l hooks -d 'Guard plain git in this repository with hooks, and install nothing else'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand setup" -l remove -d 'Take those hooks away again'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand setup" -l json -d 'Print one JSON object, on failure too'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand setup" -l brief -d 'Give each result as compact text, for an agent'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand setup" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand status" -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand preflight" -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand start" -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand proceed continue" -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand skip" -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand abort" -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand restack" -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand push" -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand changes" -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand absorb" -F
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand reword" -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand amend" -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand split" -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand todo" -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand back" -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand finish" -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand verify" -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand check" -f -a "(__git_rebase_safe_revisions)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand undo" -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand backups" -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand conflicts" -f -a "(__git_rebase_safe_conflicted)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand resolve" -f -a "(__git_rebase_safe_conflicted)"
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand history" -F
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand diff" -F
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand read" -F
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand sync" -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand mcp" -f
complete -c git-rebase-safe -n "__fish_git_rebase_safe_using_subcommand setup" -f
complete -c git-rebase-safe -n "__git_rebase_safe_has_no_verb" -f -a "(__git_rebase_safe_revisions)"
