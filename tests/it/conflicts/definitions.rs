use super::*;

/// A file in which `HERE` conflicts, and the definition that it sits in.
const CASES: &[(&str, &str, Option<&str>)] = &[
    (
        "a.py",
        "class A:\n    def done(self):\n        pass\n\n    def run(self):\n        if \
         x:\n            HERE\n",
        Some("def run(self):"),
    ),
    ("ended.py", "def done():\n    pass\n\nLIMIT = HERE\n", None),
    (
        "nested.py",
        "def outer():\n    def inner():\n        pass\n    return HERE\n",
        Some("def outer():"),
    ),
    (
        "signature.py",
        "def done():\n    pass\n\ndef run(HERE):\n    pass\n",
        Some("def run(base):"),
    ),
    (
        "a.c",
        "static int run(int a,\n\t       int b)\n{\n#ifdef X\n\tgo();\n#endif\nout:\n\treturn \
         HERE;\n}\n",
        Some("static int run(int a,"),
    ),
    (
        "a.rs",
        "impl A {\n    pub fn run(\n        &self,\n    ) -> u8 {\n        HERE\n    }\n}\n",
        Some("pub fn run("),
    ),
    (
        "a.go",
        "func done() {\n}\n\nfunc (a *A) Run() {\n\tHERE\n}\n",
        Some("func (a *A) Run() {"),
    ),
    (
        "A.java",
        "class A {\n  public int run(int a) {\n    while (a) {\n      HERE;\n    }\n  }\n}\n",
        Some("public int run(int a) {"),
    ),
    (
        "a.rb",
        "module A\n  def run\n    HERE\n  end\nend\n",
        Some("def run"),
    ),
    (
        "a.js",
        "app.use = function use(fn) {\n  if (fn) {\n    HERE;\n  }\n};\n",
        Some("app.use = function use(fn) {"),
    ),
    (
        "a.ts",
        "export class A {\n  async run(a: number): Promise<void> {\n    for (const b of c) \
         {\n      HERE;\n    }\n  }\n}\n",
        Some("async run(a: number): Promise<void> {"),
    ),
    (
        "a.tsx",
        "export const App = (props: Props) => {\n  return HERE;\n};\n",
        Some("export const App = (props: Props) => {"),
    ),
    (
        "a.md",
        "# Title\n\n## Install\n\nRun HERE.\n",
        Some("## Install"),
    ),
    (
        "a.toml",
        "[package]\nname = 'a'\n\n[dependencies]\nb = 'HERE'\n",
        Some("[dependencies]"),
    ),
    (
        "a.swift",
        "struct A {\n    func run() {\n        if x {\n            HERE\n        }\n    }\n}\n",
        Some("func run() {"),
    ),
    ("a.yml", "jobs:\n  test:\n    os: HERE\n", Some("jobs:")),
    (
        "by-attribute",
        "class A:\n  def run():\n    for a in b:\n      HERE\n",
        Some("def run():"),
    ),
    (
        "own.py",
        "def outer():\n  RULE one\n    HERE\n",
        Some("RULE one"),
    ),
];

#[test]
fn a_region_names_the_definition_that_encloses_it() {
    let version = |word: &'static str| {
        move |repo: &Sandbox| {
            repo.write(
                ".gitattributes",
                "by-attribute diff=python\nown.py diff=rules\n",
            );
            CASES
                .iter()
                .for_each(|(path, text, _)| repo.write(path, text.replace("HERE", word)));
        }
    };
    let repo = rebased(version("base"), version("branch"), version("replaying"));
    repo.git(&["config", "diff.rules.xfuncname", "^ *(RULE .*)$"]);
    let reply = repo.run(&["conflicts"]).ok();
    for (path, _, definition) in CASES {
        let region = &reply["files"]
            .as_array()
            .unwrap()
            .iter()
            .find(|file| file["path"] == *path)
            .unwrap()["regions"][0];
        assert_eq!(region["definition"].as_str(), *definition, "{path}");
        says(
            &region["replaying"]["diff"],
            &format!(
                "@@{}\n",
                definition
                    .map(|name| format!(" {name}"))
                    .unwrap_or_default()
            ),
        );
    }
}
