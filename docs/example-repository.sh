#!/bin/sh
# Makes the repository that the manual's examples run in: DIR/work, a clone of DIR/origin.git, with `feature` checked out.
set -eu
mkdir -p "${1:?usage: example-repository.sh DIR}"
cd "$1"
git init -q --bare -b main origin.git
git init -q -b main work
cd work
git config user.name 'Ada Example'
git config user.email ada@example.com
git config commit.gpgSign false
git remote add origin "$(cd ../origin.git && pwd)"

commit() {
    git add -A
    GIT_AUTHOR_DATE="2025-06-0$1T12:00:00Z" GIT_COMMITTER_DATE="2025-06-0$1T12:00:00Z" git commit -q -m "$2"
}
greeting() {
    printf 'def greet(name):\n    name = %s\n    return %s\n' "$1" "$2" >greet.py
}

mkdir notes
greeting 'name.strip()' '"Hello, " + name'
echo '# Greeter' >README.md
echo '- say hello' >notes/ideas.md
commit 1 'Add a greeting'

git switch -q -c feature
printf 'def farewell(name):\n    return "Goodbye, " + name\n' >farewell.py
commit 2 'Add a farewell'
greeting 'name.strip()' '"Hello, " + name + "!"'
commit 3 'Greet with more joy'
echo 'Says hello and goodbye.' >>README.md
commit 4 'Describe the greeter'

git switch -q main
greeting 'name.strip().title()' '"Hello, " + name'
commit 5 'Capitalise names'
git push -q -u origin main
git remote set-head origin main
git switch -q feature
