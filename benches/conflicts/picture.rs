//! The picture in the docs: the real output of `conflicts`, with its colours, as SVG.

use std::{fmt::Write, fs, path::Path};

use anyhow::Result;
use tempfile::TempDir;

use crate::stage::{BINARY, command};

const SCRIPT: &str = r#"
export GIT_AUTHOR_DATE='@1750000000 +0000' GIT_COMMITTER_DATE='@1750000000 +0000'
git init -q -b main
printf '%s\n' 'def transfer(source, target, amount):' '    source.withdraw(amount)' '    target.deposit(amount)' \
    '    return Receipt(amount)' >bank.py
git add . && git commit -qm 'Add transfers' && git branch fees
sed -i.bak -e '2,3s/^/    /' -e '1s/$/\n    with ledger.transaction():/' bank.py
git commit -qam 'Make transfers atomic' && git switch -q fees
sed -i.bak 's/withdraw(amount)/withdraw(amount + FEE)/' bank.py
git commit -qam 'Charge a fee for transfers' && git rebase main
"#;

const COLUMNS: usize = 100;
const CELL: (f32, f32) = (8.4, 19.0);
const MARGIN: f32 = 18.0;
const PAPER: &str = "#161b22";

pub fn draw(file: &Path) -> Result<()> {
    let dir = TempDir::new()?;
    command("sh", dir.path()).args(["-c", SCRIPT]).output()?;
    let output = command(BINARY, dir.path())
        .args(["conflicts", "--color=always"])
        .env("COLUMNS", COLUMNS.to_string())
        .output()?;
    let screen = format!(
        "\x1b[2m$ \x1b[0mgit rebase-safe conflicts\n{}",
        String::from_utf8(output.stdout)?
    );
    let (width, height) = (
        COLUMNS as f32 * CELL.0 + 2.0 * MARGIN,
        screen.lines().count() as f32 * CELL.1 + 2.0 * MARGIN,
    );
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" \
         viewBox=\"0 0 {width:.0} {height:.0}\" font-family=\"ui-monospace,Menlo,Consolas,'DejaVu \
         Sans Mono',monospace\" font-size=\"14\" xml:space=\"preserve\">\n<title>A conflict shown \
         as what each side did</title>\n<rect width=\"100%\" height=\"100%\" rx=\"8\" \
         fill=\"{PAPER}\"/>\n"
    );
    for (row, line) in screen.lines().enumerate() {
        let mut column = 0;
        for piece in format!("0m{line}").split("\x1b[") {
            let (codes, text) = piece.split_once('m').unwrap_or_default();
            span(
                &mut svg,
                &codes.split(';').collect::<Vec<_>>(),
                text,
                column,
                row,
            )?;
            column += text.chars().count();
        }
    }
    Ok(fs::write(file, svg + "</svg>\n")?)
}

fn span(svg: &mut String, codes: &[&str], text: &str, column: usize, row: usize) -> Result<()> {
    let inks = [
        ("31", "#ff7b72"),
        ("32", "#7ee787"),
        ("33", "#e3b341"),
        ("36", "#79c0ff"),
        ("2", "#8b949e"),
    ];
    let mut ink = inks
        .iter()
        .find(|(code, _)| codes.contains(code))
        .map_or("#e6edf3", |(_, ink)| ink);
    let left = |column: usize| MARGIN + column as f32 * CELL.0;
    let across = |text: &str| text.chars().count() as f32 * CELL.0;
    let top = MARGIN + row as f32 * CELL.1;
    if codes.contains(&"7") {
        let (x, width) = (left(column), across(text));
        writeln!(
            svg,
            r#"<rect x="{x:.1}" y="{top}" width="{width:.1}" height="{}" fill="{ink}"/>"#,
            CELL.1 - 1.0
        )?;
        ink = PAPER;
    }
    if !text.trim().is_empty() {
        let (x, y, width) = (
            left(column + text.len() - text.trim_start().len()),
            top + 14.0,
            across(text.trim()),
        );
        let weight = if codes.contains(&"1") {
            r#" font-weight="bold""#
        } else {
            ""
        };
        let text = text
            .trim()
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace(' ', "\u{a0}");
        writeln!(
            svg,
            r#"<text x="{x:.1}" y="{y}" textLength="{width:.1}" fill="{ink}"{weight}>{text}</text>"#
        )?;
    }
    Ok(())
}
