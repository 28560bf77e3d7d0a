//! Keeping credentials that are written into URLs out of reports.

use std::sync::LazyLock;

use regex::Regex;

use crate::git::config::Config;

static USER_INFO: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"(://)([^/\s]+)(@)").ok());
static QUERY: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"(://[^?\s]*\?)([^\s'"]+)()"#).ok());

/// Shorter ones would match ordinary words.
const SHORTEST_SECRET: usize = 6;

/// `text` without the user, password or query of any URL, nor those of a remote's URL wherever a
/// server echoed them.
pub fn redact(text: &str, config: &Config) -> String {
    let (mut text, mut urls) = (text.to_owned(), config.subsections("url", "insteadof"));
    for key in ["url", "pushurl"] {
        let remotes = config.subsections("remote", key);
        urls.extend(
            remotes
                .iter()
                .flat_map(|name| config.all(&format!("remote.{name}.{key}")))
                .map(String::as_str),
        );
    }
    for pattern in [&USER_INFO, &QUERY]
        .into_iter()
        .filter_map(|pattern| pattern.as_ref())
    {
        text = pattern.replace_all(&text, "${1}***${3}").into_owned();
        for private in urls.iter().filter_map(|url| pattern.captures(url)?.get(2)) {
            let secrets = private
                .as_str()
                .split([':', '&'])
                .filter_map(|part| part.rsplit('=').find(|value| !value.is_empty()));
            for secret in secrets.filter(|secret| secret.len() >= SHORTEST_SECRET) {
                text = text.replace(secret, "***");
            }
        }
    }
    text
}
