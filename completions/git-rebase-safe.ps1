
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'git-rebase-safe' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $commandElements = $commandAst.CommandElements
    $command = @(
        'git-rebase-safe'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'git-rebase-safe' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('status', 'status', [CompletionResultType]::ParameterValue, 'Say where things stand in a rebase, cherry-pick, revert, merge or am, and what to do next')
            [CompletionResult]::new('preflight', 'preflight', [CompletionResultType]::ParameterValue, 'Show what `start` would do with the same arguments, and which commits will conflict; changes nothing')
            [CompletionResult]::new('start', 'start', [CompletionResultType]::ParameterValue, 'Rebase or edit the current branch, with a backup first and a verdict at the end')
            [CompletionResult]::new('proceed', 'proceed', [CompletionResultType]::ParameterValue, 'Commit what is staged and go on with the rebase, cherry-pick, revert, merge or am')
            [CompletionResult]::new('continue', 'continue', [CompletionResultType]::ParameterValue, 'Commit what is staged and go on with the rebase, cherry-pick, revert, merge or am')
            [CompletionResult]::new('skip', 'skip', [CompletionResultType]::ParameterValue, 'Drop the commit being applied, with all of its changes, and go on; the working files are saved first')
            [CompletionResult]::new('abort', 'abort', [CompletionResultType]::ParameterValue, 'Give up and return to the start, also from state unverified; whatever that overwrites is saved first')
            [CompletionResult]::new('amend', 'amend', [CompletionResultType]::ParameterValue, 'Amend the commit that a rebase is stopped on, with what is staged or a new message')
            [CompletionResult]::new('split', 'split', [CompletionResultType]::ParameterValue, 'Split the commit that a rebase is stopped on into several')
            [CompletionResult]::new('todo', 'todo', [CompletionResultType]::ParameterValue, 'List the steps that are left in a rebase, or replace them')
            [CompletionResult]::new('back', 'back', [CompletionResultType]::ParameterValue, 'Return to the previous stop of the run, to answer it differently; the work since is saved first')
            [CompletionResult]::new('finish', 'finish', [CompletionResultType]::ParameterValue, 'Take the verdict of a run that has ended, and close it; needed only in state unverified')
            [CompletionResult]::new('verify', 'verify', [CompletionResultType]::ParameterValue, 'Account for every commit and line of a rewrite, whatever tool made it; changes nothing')
            [CompletionResult]::new('undo', 'undo', [CompletionResultType]::ParameterValue, 'Put every ref of a finished run back, keeping uncommitted and untracked files; repeating it changes nothing')
            [CompletionResult]::new('backups', 'backups', [CompletionResultType]::ParameterValue, 'List the runs that can be undone and the work that was saved, newest first, each with the command that brings it back')
            [CompletionResult]::new('conflicts', 'conflicts', [CompletionResultType]::ParameterValue, 'Show each conflict as what the two sides did to their base')
            [CompletionResult]::new('resolve', 'resolve', [CompletionResultType]::ParameterValue, 'Answer conflicts and stage the result')
            [CompletionResult]::new('history', 'history', [CompletionResultType]::ParameterValue, 'List the commits that touched a file or folder, newest first, through renames')
            [CompletionResult]::new('diff', 'diff', [CompletionResultType]::ParameterValue, 'Show how a file or folder changed from an earlier commit or time to HEAD, through renames')
            [CompletionResult]::new('read', 'read', [CompletionResultType]::ParameterValue, 'Read a working file, or the file as it stood at a commit, under the name it had then')
            [CompletionResult]::new('sync', 'sync', [CompletionResultType]::ParameterValue, 'Pull from the branch''s upstream, then push; never forces')
            [CompletionResult]::new('mcp', 'mcp', [CompletionResultType]::ParameterValue, 'Serve every verb to an agent, as MCP tools on standard input and output')
            [CompletionResult]::new('setup', 'setup', [CompletionResultType]::ParameterValue, 'Install the man pages and shell completions')
            break
        }
        'git-rebase-safe;status' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'git-rebase-safe;preflight' {
            [CompletionResult]::new('--onto', '--onto', [CompletionResultType]::ParameterName, 'Land on REV instead of BASE')
            [CompletionResult]::new('--todo', '--todo', [CompletionResultType]::ParameterName, 'Your own steps, in git''s todo syntax')
            [CompletionResult]::new('--edit', '--edit', [CompletionResultType]::ParameterName, 'Stop at REV, to amend or split it')
            [CompletionResult]::new('--reword', '--reword', [CompletionResultType]::ParameterName, 'REV=MESSAGE: give REV a new message')
            [CompletionResult]::new('--drop', '--drop', [CompletionResultType]::ParameterName, 'Leave REV out')
            [CompletionResult]::new('--fixup', '--fixup', [CompletionResultType]::ParameterName, 'REV=TARGET: fold REV into TARGET')
            [CompletionResult]::new('--move', '--move', [CompletionResultType]::ParameterName, 'REV=AFTER: put REV behind AFTER; BASE means first')
            [CompletionResult]::new('--check-command', '--check-command', [CompletionResultType]::ParameterName, 'Shell command to run after each commit; failure halts')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Seconds after which a check has failed')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Waive a refusal: CODE or CODE:REV')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'Replay every commit, down to the root')
            [CompletionResult]::new('--rebase-merges', '--rebase-merges', [CompletionResultType]::ParameterName, 'Keep merges instead of refusing them')
            [CompletionResult]::new('--no-rebase-merges', '--no-rebase-merges', [CompletionResultType]::ParameterName, 'Ignore rebase.rebaseMerges')
            [CompletionResult]::new('--autosquash', '--autosquash', [CompletionResultType]::ParameterName, 'Fold in fixup!, squash! and amend! commits')
            [CompletionResult]::new('--no-autosquash', '--no-autosquash', [CompletionResultType]::ParameterName, 'Ignore rebase.autoSquash')
            [CompletionResult]::new('--update-refs', '--update-refs', [CompletionResultType]::ParameterName, 'Carry along the branches stacked in the range')
            [CompletionResult]::new('--no-update-refs', '--no-update-refs', [CompletionResultType]::ParameterName, 'Ignore rebase.updateRefs')
            [CompletionResult]::new('--autostash', '--autostash', [CompletionResultType]::ParameterName, 'Set uncommitted changes aside for the run')
            [CompletionResult]::new('--no-autostash', '--no-autostash', [CompletionResultType]::ParameterName, 'Ignore rebase.autoStash')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'Edit the todo in your editor; it is checked before anything starts')
            [CompletionResult]::new('--interactive', '--interactive', [CompletionResultType]::ParameterName, 'Edit the todo in your editor; it is checked before anything starts')
            [CompletionResult]::new('--edit-every', '--edit-every', [CompletionResultType]::ParameterName, 'Stop at every commit')
            [CompletionResult]::new('--break-first', '--break-first', [CompletionResultType]::ParameterName, 'Stop before the first commit')
            [CompletionResult]::new('--check-edits-only', '--check-edits-only', [CompletionResultType]::ParameterName, 'Check only edited and reworded commits')
            [CompletionResult]::new('--no-check-halts', '--no-check-halts', [CompletionResultType]::ParameterName, 'No gate: only report the check, at each stop and at the end')
            [CompletionResult]::new('--no-in-memory', '--no-in-memory', [CompletionResultType]::ParameterName, 'Let git''s sequencer make every commit')
            [CompletionResult]::new('--auto-resolve', '--auto-resolve', [CompletionResultType]::ParameterName, 'Compose conflicts that are all automatic, and go on')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'git-rebase-safe;start' {
            [CompletionResult]::new('--onto', '--onto', [CompletionResultType]::ParameterName, 'Land on REV instead of BASE')
            [CompletionResult]::new('--todo', '--todo', [CompletionResultType]::ParameterName, 'Your own steps, in git''s todo syntax')
            [CompletionResult]::new('--edit', '--edit', [CompletionResultType]::ParameterName, 'Stop at REV, to amend or split it')
            [CompletionResult]::new('--reword', '--reword', [CompletionResultType]::ParameterName, 'REV=MESSAGE: give REV a new message')
            [CompletionResult]::new('--drop', '--drop', [CompletionResultType]::ParameterName, 'Leave REV out')
            [CompletionResult]::new('--fixup', '--fixup', [CompletionResultType]::ParameterName, 'REV=TARGET: fold REV into TARGET')
            [CompletionResult]::new('--move', '--move', [CompletionResultType]::ParameterName, 'REV=AFTER: put REV behind AFTER; BASE means first')
            [CompletionResult]::new('--check-command', '--check-command', [CompletionResultType]::ParameterName, 'Shell command to run after each commit; failure halts')
            [CompletionResult]::new('--check-timeout', '--check-timeout', [CompletionResultType]::ParameterName, 'Seconds after which a check has failed')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Waive a refusal: CODE or CODE:REV')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--root', '--root', [CompletionResultType]::ParameterName, 'Replay every commit, down to the root')
            [CompletionResult]::new('--rebase-merges', '--rebase-merges', [CompletionResultType]::ParameterName, 'Keep merges instead of refusing them')
            [CompletionResult]::new('--no-rebase-merges', '--no-rebase-merges', [CompletionResultType]::ParameterName, 'Ignore rebase.rebaseMerges')
            [CompletionResult]::new('--autosquash', '--autosquash', [CompletionResultType]::ParameterName, 'Fold in fixup!, squash! and amend! commits')
            [CompletionResult]::new('--no-autosquash', '--no-autosquash', [CompletionResultType]::ParameterName, 'Ignore rebase.autoSquash')
            [CompletionResult]::new('--update-refs', '--update-refs', [CompletionResultType]::ParameterName, 'Carry along the branches stacked in the range')
            [CompletionResult]::new('--no-update-refs', '--no-update-refs', [CompletionResultType]::ParameterName, 'Ignore rebase.updateRefs')
            [CompletionResult]::new('--autostash', '--autostash', [CompletionResultType]::ParameterName, 'Set uncommitted changes aside for the run')
            [CompletionResult]::new('--no-autostash', '--no-autostash', [CompletionResultType]::ParameterName, 'Ignore rebase.autoStash')
            [CompletionResult]::new('-i', '-i', [CompletionResultType]::ParameterName, 'Edit the todo in your editor; it is checked before anything starts')
            [CompletionResult]::new('--interactive', '--interactive', [CompletionResultType]::ParameterName, 'Edit the todo in your editor; it is checked before anything starts')
            [CompletionResult]::new('--edit-every', '--edit-every', [CompletionResultType]::ParameterName, 'Stop at every commit')
            [CompletionResult]::new('--break-first', '--break-first', [CompletionResultType]::ParameterName, 'Stop before the first commit')
            [CompletionResult]::new('--check-edits-only', '--check-edits-only', [CompletionResultType]::ParameterName, 'Check only edited and reworded commits')
            [CompletionResult]::new('--no-check-halts', '--no-check-halts', [CompletionResultType]::ParameterName, 'No gate: only report the check, at each stop and at the end')
            [CompletionResult]::new('--no-in-memory', '--no-in-memory', [CompletionResultType]::ParameterName, 'Let git''s sequencer make every commit')
            [CompletionResult]::new('--auto-resolve', '--auto-resolve', [CompletionResultType]::ParameterName, 'Compose conflicts that are all automatic, and go on')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'git-rebase-safe;proceed' {
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'A new message for this stop''s commit')
            [CompletionResult]::new('--message', '--message', [CompletionResultType]::ParameterName, 'A new message for this stop''s commit')
            [CompletionResult]::new('--expect-stop', '--expect-stop', [CompletionResultType]::ParameterName, 'Refuse unless this is still the stop_id, which makes a retry safe')
            [CompletionResult]::new('--expect-head', '--expect-head', [CompletionResultType]::ParameterName, 'Refuse unless HEAD is this commit')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Waive a refusal: CODE or CODE:REV')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--no-keep-stop', '--no-keep-stop', [CompletionResultType]::ParameterName, 'Do not stop again after a conflicted edit or reword')
            [CompletionResult]::new('--auto-resolve', '--auto-resolve', [CompletionResultType]::ParameterName, 'Compose conflicts that are all automatic, and go on')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'git-rebase-safe;continue' {
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'A new message for this stop''s commit')
            [CompletionResult]::new('--message', '--message', [CompletionResultType]::ParameterName, 'A new message for this stop''s commit')
            [CompletionResult]::new('--expect-stop', '--expect-stop', [CompletionResultType]::ParameterName, 'Refuse unless this is still the stop_id, which makes a retry safe')
            [CompletionResult]::new('--expect-head', '--expect-head', [CompletionResultType]::ParameterName, 'Refuse unless HEAD is this commit')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Waive a refusal: CODE or CODE:REV')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--no-keep-stop', '--no-keep-stop', [CompletionResultType]::ParameterName, 'Do not stop again after a conflicted edit or reword')
            [CompletionResult]::new('--auto-resolve', '--auto-resolve', [CompletionResultType]::ParameterName, 'Compose conflicts that are all automatic, and go on')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'git-rebase-safe;skip' {
            [CompletionResult]::new('--expect-stop', '--expect-stop', [CompletionResultType]::ParameterName, 'Refuse unless this is still the stop_id, which makes a retry safe')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Waive a refusal: orphaned_fixup keeps its fixups as commits')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--auto-resolve', '--auto-resolve', [CompletionResultType]::ParameterName, 'Compose conflicts that are all automatic, and go on')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'git-rebase-safe;abort' {
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Waive a refusal: branch_moved')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'git-rebase-safe;amend' {
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'The new message')
            [CompletionResult]::new('--message', '--message', [CompletionResultType]::ParameterName, 'The new message')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Waive a refusal: CODE or CODE:REV')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--stage-tracked', '--stage-tracked', [CompletionResultType]::ParameterName, 'First stage every change to tracked files')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'git-rebase-safe;split' {
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'The message of the piece to commit now')
            [CompletionResult]::new('--message', '--message', [CompletionResultType]::ParameterName, 'The message of the piece to commit now')
            [CompletionResult]::new('--path', '--path', [CompletionResultType]::ParameterName, 'A file or folder that goes into the piece')
            [CompletionResult]::new('--hunk', '--hunk', [CompletionResultType]::ParameterName, 'A hunk that goes into the piece, by its id')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Waive a refusal: markers')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--rest', '--rest', [CompletionResultType]::ParameterName, 'Everything that is left')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'git-rebase-safe;todo' {
            [CompletionResult]::new('--set', '--set', [CompletionResultType]::ParameterName, 'The new steps, in git''s todo syntax; checked as `start` checks them')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Waive a refusal: CODE or CODE:REV')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'git-rebase-safe;back' {
            [CompletionResult]::new('--expect-stop', '--expect-stop', [CompletionResultType]::ParameterName, 'Refuse unless this is still the stop_id, which makes a retry safe')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--autostash', '--autostash', [CompletionResultType]::ParameterName, 'Reopen a run that has ended in spite of uncommitted changes')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'git-rebase-safe;finish' {
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Accept a finding: CODE or CODE:REV')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--include-diff', '--include-diff', [CompletionResultType]::ParameterName, 'Add the lines of every change and finding')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'git-rebase-safe;verify' {
            [CompletionResult]::new('--base', '--base', [CompletionResultType]::ParameterName, 'The branch that NEW landed on; needed with OLD')
            [CompletionResult]::new('--old-base', '--old-base', [CompletionResultType]::ParameterName, 'The old upstream of an --onto rebase')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Accept a finding, for this call: CODE or CODE:REV')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--include-diff', '--include-diff', [CompletionResultType]::ParameterName, 'Add the lines of every change and finding')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'git-rebase-safe;undo' {
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Waive a refusal: branch_moved')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--redo', '--redo', [CompletionResultType]::ParameterName, 'Take an undo back')
            [CompletionResult]::new('--autostash', '--autostash', [CompletionResultType]::ParameterName, 'Take along uncommitted changes to files that it changes')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'git-rebase-safe;backups' {
            [CompletionResult]::new('--prune', '--prune', [CompletionResultType]::ParameterName, 'Delete those older than AGE, such as 30d or 2 weeks')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'git-rebase-safe;conflicts' {
            [CompletionResult]::new('--context', '--context', [CompletionResultType]::ParameterName, 'Unchanged lines around a region (default 3)')
            [CompletionResult]::new('--from-region', '--from-region', [CompletionResultType]::ParameterName, 'Start at this region')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--include-file-diffs', '--include-file-diffs', [CompletionResultType]::ParameterName, 'Add each side''s diff of the whole file')
            [CompletionResult]::new('--full', '--full', [CompletionResultType]::ParameterName, 'Elide no long runs or lines')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'git-rebase-safe;resolve' {
            [CompletionResult]::new('--take', '--take', [CompletionResultType]::ParameterName, 'The answer for every region, or the side to keep')
            [CompletionResult]::new('--region', '--region', [CompletionResultType]::ParameterName, 'N=CHOICE for one region; `--take` covers the rest')
            [CompletionResult]::new('--region-text', '--region-text', [CompletionResultType]::ParameterName, 'N=TEXT: the lines to stand in one region')
            [CompletionResult]::new('--content', '--content', [CompletionResultType]::ParameterName, 'The whole file')
            [CompletionResult]::new('--allow', '--allow', [CompletionResultType]::ParameterName, 'Waive a refusal by its code')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--adapt', '--adapt', [CompletionResultType]::ParameterName, 'Edits outside the regions, or in other files, are meant')
            [CompletionResult]::new('--reopen', '--reopen', [CompletionResultType]::ParameterName, 'Put the conflict back')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'git-rebase-safe;history' {
            [CompletionResult]::new('--since', '--since', [CompletionResultType]::ParameterName, 'Committed at or after: 2026-04-01, an ISO 8601 time, "3 days ago"')
            [CompletionResult]::new('--until', '--until', [CompletionResultType]::ParameterName, 'Committed at or before')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'At most this many, 1 to 100 [default: 20]')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'At most this many, 1 to 100 [default: 20]')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'git-rebase-safe;diff' {
            [CompletionResult]::new('--since-sha', '--since-sha', [CompletionResultType]::ParameterName, 'From this commit (4 or more digits); give this or a time')
            [CompletionResult]::new('--since-timestamp', '--since-timestamp', [CompletionResultType]::ParameterName, 'From this time: 2026-04-01, ISO 8601, "3 days ago"')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'At most this many commits, 1 to 100 [default: all]')
            [CompletionResult]::new('--limit', '--limit', [CompletionResultType]::ParameterName, 'At most this many commits, 1 to 100 [default: all]')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--per-commit', '--per-commit', [CompletionResultType]::ParameterName, 'One diff for each commit, newest first')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'git-rebase-safe;read' {
            [CompletionResult]::new('--revision', '--revision', [CompletionResultType]::ParameterName, 'A sha from history, or any revision')
            [CompletionResult]::new('--lines', '--lines', [CompletionResultType]::ParameterName, 'Only lines FROM:TO, counted from 1')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'git-rebase-safe;sync' {
            [CompletionResult]::new('--direction', '--direction', [CompletionResultType]::ParameterName, 'Which legs to run')
            [CompletionResult]::new('--on-conflict', '--on-conflict', [CompletionResultType]::ParameterName, 'auto: stop at a terminal, else siblings for notes and abort for code')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--dry-run', '--dry-run', [CompletionResultType]::ParameterName, 'Only say what a pull would do')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
        'git-rebase-safe;mcp' {
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'git-rebase-safe;setup' {
            [CompletionResult]::new('--prefix', '--prefix', [CompletionResultType]::ParameterName, 'Install under DIR/share [default: ~/.local]')
            [CompletionResult]::new('-C', '-C ', [CompletionResultType]::ParameterName, 'Run as if started in DIR')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour')
            [CompletionResult]::new('--max-bytes', '--max-bytes', [CompletionResultType]::ParameterName, 'Cut the report to N bytes, and say what is missing')
            [CompletionResult]::new('--agent-guide', '--agent-guide', [CompletionResultType]::ParameterName, 'Install nothing; print a short guide for agents that have only a shell, to paste into AGENTS.md')
            [CompletionResult]::new('--json', '--json', [CompletionResultType]::ParameterName, 'Print one JSON object, on failure too')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
