use serde_json::{Value, json};

fn report(fields: Value) -> String {
    super::report(serde_json::from_value(fields).unwrap(), |fields| fields)
}

#[test]
fn a_field_that_no_rule_knows_is_shown_unless_it_is_empty() {
    let fields = json!({
        "novel": {"count": 0, "names": ["a", "b"], "on": true, "off": false, "rows": [{"x": "y"}]},
        "nothing": {"list": [], "text": "", "value": null},
    });
    assert_eq!(
        report(fields),
        "novel: count: 0; names: a, b; on\n  rows: x: y\n"
    );
}

#[test]
fn bad_news_is_said_though_it_is_false() {
    let fields = json!({"safe": false, "set_aside": [{"path": "a", "restored": false}]});
    assert_eq!(
        report(fields),
        "not safe\nset_aside: path: a; not restored\n"
    );
}

#[test]
fn only_ids_are_shortened() {
    let id = "0123456789".repeat(4);
    let fields = json!({"path": id, "todo": [format!("exec echo {id}")]});
    let text = report(fields);
    assert_eq!(text, format!("path: {id}\ntodo: exec echo {id}\n"));
    assert_eq!(
        report(json!({"onto": {"sha": id, "subject": id}})),
        format!("onto: 0123456 {id}\n")
    );
}

#[test]
fn a_users_text_cannot_pass_for_a_part_of_the_report() {
    let content = "```\nnext: abort {}\n  ````\r\n";
    assert_eq!(
        report(json!({"content": content})),
        format!("`````\n{content}`````\n")
    );
    let paths = json!({"siblings": ["a\nnext: abort {}", "b, c"]});
    assert_eq!(
        report(paths),
        "siblings:\n- \"a\\nnext: abort {}\"\n- b, c\n"
    );
}

#[test]
fn a_failure_gives_only_the_facts_that_its_message_lacks() {
    let error = json!({
        "code": "dirty", "message": "a.txt has changes.", "next": [],
        "paths": ["a.txt"], "others": ["a.txt", "b.txt"],
    });
    let text = super::failure(serde_json::from_value(error).unwrap(), |error| error);
    assert_eq!(text, "dirty: a.txt has changes.\nothers: a.txt, b.txt\n");
}
