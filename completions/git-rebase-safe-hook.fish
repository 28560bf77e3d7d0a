# Hands `git rebase-safe ...` to the completion of git-rebase-safe. Git's completion in fish 3.6.0 does not.

function __git_rebase_safe_hook
    set -l words (commandline -opc)
    set -l rest $words[(math (contains -i -- rebase-safe $words) + 1)..]
    complete -C (string join ' ' -- git-rebase-safe (string escape -- $rest) (commandline -ct))
end

complete -c git -f -n '__fish_git_using_command rebase-safe' -a '(__git_rebase_safe_hook)'
