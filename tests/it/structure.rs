//! The shape of the source: modules in the order of docs/architecture.md, and no import cycles
//! between files, and one module for what differs by system.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};

/// A path such as `drive::start`, from the crate's root unless said otherwise.
type Segments = Vec<String>;

/// What one file names, as it is written there.
#[derive(Default)]
struct Names {
    imports: BTreeMap<String, Segments>,
    reexports: BTreeMap<String, Segments>,
    paths: Vec<Segments>,
}

impl<'a> Visit<'a> for Names {
    fn visit_item_use(&mut self, item: &'a syn::ItemUse) {
        let is_private = matches!(item.vis, syn::Visibility::Inherited);
        flatten(
            &item.tree,
            Vec::new(),
            if is_private {
                &mut self.imports
            } else {
                &mut self.reexports
            },
        );
    }

    fn visit_visibility(&mut self, _: &'a syn::Visibility) {}

    // The only modules that are written inline hold unit tests, which may use anything.
    fn visit_item_mod(&mut self, _: &'a syn::ItemMod) {}

    fn visit_path(&mut self, path: &'a syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(
                path.segments
                    .iter()
                    .map(|segment| segment.ident.to_string())
                    .collect(),
            );
        }
        visit::visit_path(self, path);
    }
}

fn flatten(tree: &syn::UseTree, mut path: Segments, into: &mut BTreeMap<String, Segments>) {
    match tree {
        syn::UseTree::Path(outer) => {
            path.push(outer.ident.to_string());
            flatten(&outer.tree, path, into);
        }
        syn::UseTree::Name(leaf) => {
            path.extend((leaf.ident != "self").then(|| leaf.ident.to_string()));
            into.insert(path.last().unwrap().clone(), path);
        }
        syn::UseTree::Rename(leaf) => {
            path.push(leaf.ident.to_string());
            into.insert(leaf.rename.to_string(), path);
        }
        syn::UseTree::Group(group) => group
            .items
            .iter()
            .for_each(|item| flatten(item, path.clone(), into)),
        syn::UseTree::Glob(_) => {}
    }
}

/// Each file of the program with its text, by its path from `src`. Files of tests are left out.
fn source_files() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut files, mut pending) = (Vec::new(), vec![root.clone()]);
    while let Some(path) = pending.pop() {
        if path.file_stem().unwrap() == "tests" {
            continue;
        }
        if path.is_dir() {
            pending.extend(
                fs::read_dir(&path)
                    .unwrap()
                    .map(|entry| entry.unwrap().path()),
            );
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            files.push((path.strip_prefix(&root).unwrap().into(), text));
        }
    }
    files
}

struct Source(BTreeMap<Segments, Names>);

impl Source {
    fn read() -> Self {
        let mut files = BTreeMap::new();
        for (path, text) in source_files() {
            let stem = path.with_extension("");
            let parts = stem.iter().map(|part| part.to_str().unwrap().to_owned());
            let mut names = Names::default();
            names.visit_file(&syn::parse_file(&text).unwrap());
            files.insert(
                parts
                    .filter(|part| part != "mod" && part != "main")
                    .collect(),
                names,
            );
        }
        Self(files)
    }

    /// The file that defines what `path` means in `file`. None for a whole module, or for another
    /// crate's item.
    fn definer(&self, file: &[String], path: &[String]) -> Option<Segments> {
        let (first, rest) = path.split_first()?;
        let child = [file, &path[..1]].concat();
        match &**first {
            "crate" => self.definer(&[], rest),
            "super" => self.definer(&file[..file.len() - 1], rest),
            _ if !rest.is_empty() && self.0.contains_key(&child) => self.definer(&child, rest),
            _ => match self.0[file]
                .imports
                .get(first)
                .or(self.0[file].reexports.get(first))
            {
                Some(target) if target[0] != *first || self.0.contains_key(&child) => {
                    self.definer(file, &[target, rest].concat())
                }
                _ => (!self.0.contains_key(&child)).then(|| file.to_vec()),
            },
        }
    }

    /// For each file, the other files that it takes anything from.
    fn dependencies(&self) -> BTreeMap<&Segments, BTreeSet<Segments>> {
        let of = |file: &Segments, names: &Names| -> BTreeSet<Segments> {
            let definers = names
                .imports
                .values()
                .chain(&names.paths)
                .filter_map(|path| self.definer(file, path));
            definers.filter(|other| other != file).collect()
        };
        self.0
            .iter()
            .map(|(file, names)| (file, of(file, names)))
            .collect()
    }
}

#[test]
fn no_files_import_each_other() {
    let source = Source::read();
    let uses = source.dependencies();
    let start = ["drive", "start"].map(String::from).to_vec();
    assert!(
        uses[&start].contains(["verdict", "audit"].map(String::from).as_slice()),
        "imports are not followed"
    );
    let cycles: String = uses
        .keys()
        .filter_map(|file| way_back(&uses, file))
        .map(|way| way + "\n")
        .collect();
    assert!(cycles.is_empty(), "{cycles}");
}

/// The shortest chain of imports that leads from `start` back to it.
fn way_back(uses: &BTreeMap<&Segments, BTreeSet<Segments>>, start: &Segments) -> Option<String> {
    let mut seen = BTreeSet::new();
    let mut pending = VecDeque::from([(start, start.join("::"))]);
    while let Some((file, way)) = pending.pop_front() {
        for other in &uses[file] {
            let way = format!("{way} -> {}", other.join("::"));
            if other == start {
                return Some(way);
            }
            if seen.insert(other) {
                pending.push_back((other, way));
            }
        }
    }
    None
}

#[test]
fn a_module_uses_only_those_above_it_in_the_table() {
    let table = include_str!("../../docs/architecture.md")
        .split_once("| Module |")
        .unwrap()
        .1;
    let rows = table
        .lines()
        .skip(2)
        .take_while(|line| line.starts_with('|'));
    let modules: Vec<&str> = rows
        .flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2))
        .collect();
    let place = |module: &String| {
        modules
            .iter()
            .position(|known| known == module)
            .unwrap_or_else(|| panic!("the table lacks {module}"))
    };
    let source = Source::read();
    for (file, others) in source
        .dependencies()
        .into_iter()
        .filter(|(file, _)| !file.is_empty())
    {
        for other in others {
            assert!(
                place(&other[0]) <= place(&file[0]),
                "{file:?} uses {other:?}"
            );
        }
    }
}

#[test]
fn only_one_module_knows_which_system_it_is_on() {
    let signs = [
        r"cfg(_attr|!)?\([^\]]*\b(unix|windows|target_\w+)\b",
        r"\b(os::(unix|windows|fd)|libc::|windows_sys::|consts::(OS|FAMILY))",
        r"\bSystem::(Linux|MacOs|Windows)\b",
        // These compile everywhere, and go wrong on Windows.
        r#"\bcanonicalize\b|Command::new\("sh"\)|\("HOME"\)"#,
    ];
    let signs = regex::Regex::new(&signs.join("|")).unwrap();
    let (inside, outside): (Vec<_>, Vec<_>) = source_files()
        .into_iter()
        .filter_map(|(path, text)| Some((path, signs.find(&text)?.as_str().to_owned())))
        .partition(|(path, _)| path.starts_with("system"));
    assert!(!inside.is_empty(), "the signs are not recognised");
    assert!(outside.is_empty(), "move these to `system`: {outside:?}");
}
