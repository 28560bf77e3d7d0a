//! Making generated roff clean enough for `mandoc -Tlint`.

const WIDEST: usize = 78;
/// What the generator puts before each piece, to define its apostrophe.
const PREAMBLE: [&str; 2] = [r".ie \n(.g .ds Aq \(aq", ".el .ds Aq '"];

/// One page from pieces that were rendered one by one.
pub fn tidy(pieces: &str) -> String {
    let mut lines: Vec<String> = PREAMBLE.map(String::from).into();
    let mut is_filled = true;
    for line in pieces
        .lines()
        .map(str::trim_end)
        .filter(|line| !PREAMBLE.contains(line))
    {
        let is_break = |line: &str| [".br", ".sp", ".PP"].contains(&line);
        let line = if line.is_empty() { ".sp" } else { line };
        let after_tag = lines.last().is_some_and(|last| last == ".TP");
        match line {
            _ if is_break(line) => {
                if !lines
                    .last()
                    .is_some_and(|last| is_break(last) || last.starts_with(".SH"))
                {
                    lines.push(line.into());
                }
            }
            _ if line.starts_with('.') => {
                if line == ".TP" || line.starts_with(".SH") || line.starts_with(".IP") {
                    lines.pop_if(|last| is_break(last));
                }
                is_filled = (is_filled || line == ".fi") && line != ".nf";
                lines.push(line.into());
            }
            _ if is_filled && !after_tag => lines.extend(wrap(&embolden(line))),
            _ => lines.push(line.into()),
        }
    }
    lines.join("\n") + "\n"
}

/// Code spans in backticks become bold.
fn embolden(line: &str) -> String {
    let span = |(index, part): (usize, &str)| {
        if index % 2 == 1 {
            format!(r"\fB{part}\fR")
        } else {
            part.into()
        }
    };
    line.split('`').enumerate().map(span).collect()
}

fn wrap(line: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in line.split_whitespace() {
        match lines.last_mut() {
            Some(last) if last.len() + 1 + word.len() <= WIDEST => *last += &format!(" {word}"),
            // A line that starts so would be a request.
            _ if word.starts_with(['.', '\'']) => lines.push(format!(r"\&{word}")),
            _ => lines.push(word.into()),
        }
    }
    lines
}
