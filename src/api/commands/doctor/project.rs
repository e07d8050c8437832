//! The commands with which an agent would test and build this project.

use serde_json::Value;

use crate::{analysis::code::MAKEFILE_NAMES, paths, ports::Files, record::text::shell_word};

const TASKS: [&str; 5] = ["test", "check", "lint", "typecheck", "build"];

/// A file that marks a kind of project, and its test command. Of several for one tool chain, the first counts.
const TOOL_CHAINS: &[&[(&str, &str)]] = &[
    &[("Cargo.toml", "cargo test")],
    &[("go.mod", "go test ./...")],
    &[("uv.lock", "uv run pytest"), ("pyproject.toml", "pytest"), ("pytest.ini", "pytest"), ("setup.py", "pytest")],
    &[("gradlew", "./gradlew test"), ("pom.xml", "mvn test")],
    &[(".rspec", "bundle exec rspec")],
];

const PACKAGE_MANAGERS: &[(&str, &str)] = &[("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun")];

pub fn commands(workspace: &str, files: &dyn Files) -> Vec<String> {
    let read = |name: &str| files.read_text(&paths::join(workspace, name), 1 << 20).unwrap_or_default();
    let first_present = |choices: &[(&str, &'static str)]| {
        choices
            .iter()
            .find(|(marker, _)| files.stat(&paths::join(workspace, marker)).is_some())
            .map(|(_, command)| *command)
    };

    let manager = first_present(PACKAGE_MANAGERS).unwrap_or("npm");
    let manifest: Value = serde_json::from_str(&read("package.json")).unwrap_or_default();
    let scripts = manifest["scripts"].as_object().into_iter().flat_map(|scripts| scripts.keys());
    let scripts = scripts.filter(|name| TASKS.contains(&name.split(':').next().unwrap_or_default()));
    let mut commands: Vec<String> = scripts
        .map(|name| {
            if name == "test" && manager != "bun" {
                format!("{manager} test")
            } else {
                format!("{manager} run {}", shell_word(name))
            }
        })
        .collect();

    let makefile = MAKEFILE_NAMES.into_iter().map(read).find(|text| !text.is_empty()).unwrap_or_default();
    let rules = makefile.lines().filter_map(|line| line.split_once(':'));
    let rules = rules.filter(|(names, rest)| {
        !names.starts_with('\t') && !names.contains(['=', '#']) && !rest.trim_start_matches(':').starts_with('=')
    });
    let defined: Vec<&str> = rules.flat_map(|(names, _)| names.split_whitespace()).collect();
    let targets = TASKS.iter().filter(|task| defined.contains(task));
    commands.extend(targets.map(|task| format!("make {task}")));
    commands.extend(TOOL_CHAINS.iter().filter_map(|markers| first_present(markers)).map(String::from));
    commands
}
