use super::*;

fn migrated(documents: Value) -> Answer {
    migrate(&json!({ "documents": documents }))
}

#[test]
fn three_rows_become_one() {
    let rows = json!([
        { "insert": [{ "id": "guard", "name": "dsh-tm-guard", "config": {
            "protectedPaths": [{ "!!js": "process.cwd()" }],
            "denyReadPaths": ["~/.ssh"],
            "denyReadPathsReplace": true,
            "auditMaxBytes": 10,
        } }] },
        { "id": "dsh-hidden-paths", "config": { "hiddenPaths": "/srv/a: b", "guardRoots": ["/srv/old"] } },
        { "id": "plugin-dsh-gitguard", "config": { "enabled": true, "policy": { "read": "auto" } } },
        { "id": "something-else", "config": { "verbose": false } },
    ]);
    let expected = r#"# Left out: auditMaxBytes of dsh-tm-guard, which has no counterpart.
- id: undo-guard
  config:
    denyReadPaths:
      - "~/.ssh"
    gitGuard:
      enabled: true
      policy:
        read: "auto"
    hiddenPaths:
      - "/srv/old"
      - "/srv/a: b"
    protectedPaths:
      - !!js "process.cwd()"
"#;
    assert_eq!(migrated(json!([rows])).text, expected);
}

#[test]
fn a_list_and_an_expression_are_joined_and_a_row_is_patched_by_its_own_id() {
    let rows = json!([
        { "insert": [{ "id": "mine", "name": "dsh-hidden-paths", "config": { "hiddenPaths": ["/old"] } }] },
        { "id": "mine", "disabled": { "!!js": "off()" }, "config": { "guardRoots": { "!!js": "roots()" } } },
        { "id": "undo-guard", "config": { "hiddenPaths": ["/own", { "!!js": "more()" }] } },
    ]);
    let expected = r#"# The row for dsh-hidden-paths is taken as enabled, whatever its `disabled` works out to.
- id: undo-guard
  config:
    hiddenPaths: !!js "[].concat([\"/own\", (more())], (roots()))"
"#;
    assert_eq!(migrated(json!([rows])).text, expected);
}

#[test]
fn paths_that_were_added_to_the_built_in_ones_do_not_replace_them() {
    let text = migrated(json!([[{ "id": "tm-guard", "config": { "denyReadPaths": ["~/vault"] } }]])).text;
    assert!(text.contains("- \"~/.aws\"") && text.contains("- \"~/vault\""), "{text}");
}

#[test]
fn a_later_layer_replaces_the_config_and_a_disabled_row_counts_for_nothing() {
    let profile = json!([
        { "id": "tm-guard", "config": { "denyNetwork": false } },
        { "id": "dsh-hidden-paths", "config": { "maskResults": false } },
        { "id": "undo-guard", "config": { "allowPrograms": ["zig"] } },
    ]);
    let home =
        json!([{ "id": "tm-guard", "config": { "verbose": false } }, { "id": "dsh-hidden-paths", "disabled": true }]);
    let text = migrated(json!([profile, home])).text;
    assert!(text.ends_with("  config:\n    allowPrograms:\n      - \"zig\"\n    verbose: false\n"), "{text}");
}

#[test]
fn what_cannot_be_migrated_is_refused() {
    let wrong = migrated(json!([[{ "id": "tm-guard", "config": { "denyNetwork": "no" } }]]));
    assert!(wrong.exit_code == 2 && wrong.text.contains("`denyNetwork` must be true or false"));
    assert_eq!(migrated(json!([{ "id": "tm-guard" }])).exit_code, 2);
    assert_eq!(migrated(json!([null, [3, { "insert": 4 }]])).exit_code, 1);
}
