//! Names that one side removed and the other still uses.

use super::region;
use crate::text::RemovedNames;

/// The branch turned `before` into `after`, and the other side added `new` in a region further on.
fn stale(before: &str, after: &str, new: &str) -> Vec<String> {
    let replaying = [before, new].concat();
    let names = RemovedNames::of(region([before, after, &replaying]));
    let found = names.used_by(region(["", "", new]), new.as_bytes());
    let swapped = RemovedNames::of(region([before, &replaying, after]));
    assert_eq!(
        swapped.used_by(region(["", new, ""]), new.as_bytes()),
        found
    );
    found
}

#[test]
fn a_use_of_what_the_other_side_removed_is_found() {
    for (before, after, new, name) in [
        (
            "import shout\n",
            "",
            "shout.now()\nshout.again()\n",
            "shout",
        ),
        (
            "from m import (\n  a,\n  b,\n)\n",
            "from m import (\n  a,\n)\n",
            "b(a)\n",
            "b",
        ),
        (
            "var warn = load('w');\n",
            "",
            "warn('use it as a function');\n",
            "warn",
        ),
        (
            "def helper():\n  pass\n",
            "",
            "x = self.helper()\n",
            "helper",
        ),
        ("from m import f\nf()\n", "import m\nm.f()\n", "f(1)\n", "f"),
        ("#define LIMIT 3\n", "", "if (n > LIMIT)\n", "LIMIT"),
        (
            "old_call(1);\nold_call(2);\n",
            "new_call(1);\nnew_call(2);\n",
            "old_call(3);\n",
            "old_call",
        ),
    ] {
        assert_eq!(stale(before, after, new), [name]);
    }
}

#[test]
fn prose_and_names_that_still_mean_something_are_not() {
    for (before, after, new) in [
        ("import shout\n", "", "# shout(1)\nf('shout') // shout\n"),
        (
            "import shout\n",
            "",
            "* Remove shout()\nWe no longer shout at all.\n",
        ),
        ("import hooks are used without an owner\n", "", "x = an\n"),
        (
            "import shout\nshout()\n",
            "from loud import *\nshout()\n",
            "shout(1)\n",
        ),
        ("from m import f\nf()\n", "import m\nm.f()\n", "m.f(1)\n"),
        ("item = 1\n", "", "for item in all:\n  show(item)\n"),
        ("size = 1\n", "", "def grow(size):\n  return size\n"),
        ("len(a)\nlen(b)\n", "", "len(c)\n"),
        ("library_call(1);\n", "", "library_call(2);\n"),
    ] {
        assert_eq!(stale(before, after, new), [""; 0], "{new:?}");
    }
}

#[test]
fn the_answer_to_one_region_may_keep_the_import_for_another() {
    let names = RemovedNames::of(region(["import a\n\n", "\n", "import a, b\n\na()\n"]));
    let regions = [["import a\n", "", "import a, b\n"], ["", "", "a()\n"]].map(region);
    assert_eq!(names.used_in(&regions, &[b"", b"a()\n"]), ["a"]);
    assert_eq!(
        names.used_in(&regions, &[b"import a, b\n", b"a()\n"]),
        [""; 0]
    );
}
