//! How stacks read: as trees, with the fate of each branch.

use crate::model::{count, list};
use crate::plan::restack::{BranchFate, Restacked};
use crate::render::{ACCENT, BAD, FAINT, GOOD, NOTICE, PLAIN, Page, STRONG};

/// A dry run also draws the trees as they are now.
pub fn render_stacks(page: &mut Page, branches: &[Restacked], is_dry_run: bool) {
    if is_dry_run && !branches.is_empty() {
        page.line(FAINT, "Before");
        draw(
            page,
            branches,
            |entry| &entry.former_parent,
            &|page, entry, _| {
                page.put(PLAIN, count(entry.commits, "commit"));
                if entry.was_in_place || entry.commits == 0 {
                    page.end();
                } else {
                    page.line(NOTICE, format!(", on an older {}", entry.former_parent));
                }
            },
        );
        page.gap().line(FAINT, "After");
    }
    draw(page, branches, |entry| &entry.parent, &render_fate);
}

/// Ends a branch's line. It also gets the lines of the tree that go on below that.
type Describe<'a> = &'a dyn Fn(&mut Page, &Restacked, &str);

fn draw(
    page: &mut Page,
    branches: &[Restacked],
    parent: fn(&Restacked) -> &String,
    describe: Describe,
) {
    /// Past this depth a tree is drawn no further to the right.
    const DEEPEST: usize = 8;
    let mut roots: Vec<&String> = Vec::new();
    for name in branches.iter().map(parent) {
        if !roots.contains(&name) && branches.iter().all(|entry| entry.branch != *name) {
            roots.push(name);
        }
    }
    for root in roots {
        // Each row has what goes before the name, and what goes before the lines below it.
        let mut rows: Vec<(String, String, &Restacked)> = Vec::new();
        let below = |name: &String, lines: &str| {
            let children = branches
                .iter()
                .filter(|entry| parent(entry) == name)
                .rev()
                .enumerate();
            let row = |(from_end, entry)| {
                let (corner, line) = if from_end == 0 {
                    ("└─ ", "   ")
                } else {
                    ("├─ ", "│  ")
                };
                let is_deep = lines.chars().count() >= 3 * DEEPEST;
                (
                    format!("{lines}{corner}"),
                    format!("{lines}{}", if is_deep { "" } else { line }),
                    entry,
                )
            };
            Vec::from_iter(children.map(row))
        };
        let mut pending = below(root, "");
        while let Some(row) = pending.pop() {
            pending.extend(below(&row.2.branch, &row.1));
            rows.push(row);
        }
        let used = |(start, _, entry): &(String, String, &Restacked)| {
            start.chars().count() + entry.branch.chars().count()
        };
        let width = rows.iter().map(used).max().unwrap_or(0);
        page.line(STRONG, root);
        for row @ (start, lines, entry) in &rows {
            page.put(FAINT, start)
                .put(STRONG, &entry.branch)
                .put(PLAIN, " ".repeat(width + 2 - used(row)));
            let has_children = branches.iter().any(|other| *parent(other) == entry.branch);
            describe(
                page,
                entry,
                &format!("{lines}{}", if has_children { "│  " } else { "   " }),
            );
        }
    }
}

fn render_fate(page: &mut Page, entry: &Restacked, lines: &str) {
    let (style, word) = match entry.fate {
        BranchFate::Moved => (GOOD, "moved"),
        BranchFate::Unchanged => (FAINT, "unchanged"),
        BranchFate::Merged => (ACCENT, "merged"),
        BranchFate::Conflicted => (BAD, "conflicted"),
        BranchFate::Left => (NOTICE, "left"),
    };
    page.put(style, word);
    if let Some(after) = entry.after.filter(|&after| after != entry.before) {
        page.put(
            FAINT,
            format!("  {} -> {}", entry.before.short(), after.short()),
        );
    }
    let mut notes = Vec::from_iter(entry.why.split("; ").map(String::from));
    match entry.fate {
        BranchFate::Unchanged => notes.clear(),
        BranchFate::Moved => {
            notes.remove(0);
            page.put(PLAIN, format!("  {}", count(entry.commits, "commit")));
            notes.extend(
                entry
                    .worktree
                    .iter()
                    .map(|place| format!("with its worktree, {place}")),
            );
        }
        BranchFate::Merged | BranchFate::Conflicted | BranchFate::Left => {
            notes = vec![entry.why.clone()]
        }
    }
    let later = entry.conflicts.iter().skip(1);
    notes.extend(
        later.map(|later| format!("{} may conflict in {}", later.commit, list(&later.paths))),
    );
    page.end();
    for note in notes {
        page.indented(FAINT, lines, &note);
    }
}
