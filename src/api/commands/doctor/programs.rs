//! Whether the programs that the safety nets need are there, and the way to get those that are not.

use crate::{
    api::keeper::Keeper,
    paths,
    settings::{Confine, Platform},
    timemachine::{QUICK_MS, System},
};

/// Each package manager with the command that installs a package.
const INSTALLERS: &[(&str, &str)] = &[
    ("apt-get", "sudo apt-get install"),
    ("dnf", "sudo dnf install"),
    ("pacman", "sudo pacman -S"),
    ("zypper", "sudo zypper install"),
    ("apk", "sudo apk add"),
];

pub fn problems(keeper: &Keeper) -> Vec<String> {
    let scope = keeper.scope();
    let system = System::new(keeper.machine.clone(), scope);
    let is_on_path = |program: &str| {
        let mut dirs = scope.env.get("PATH").into_iter().flat_map(|path| path.split(':'));
        dirs.any(|dir| keeper.files().stat(&paths::join(dir, program)).is_some())
    };
    let install = |package: &str| match INSTALLERS.iter().find(|(manager, _)| system.has(manager)) {
        _ if scope.platform == Platform::Darwin => "xcode-select --install".into(),
        Some((_, command)) => format!("{command} {package}"),
        None => format!("install the package {package}"),
    };

    let confines = scope.platform == Platform::Linux && scope.settings.confine != Confine::Off;
    let needs = [
        (true, "git", "git", "nothing can be saved"),
        (confines, "bwrap", "bubblewrap", "hidden files are not masked from the code that the agent runs"),
        (confines, "nsenter", "util-linux", "the agent cannot reach the servers that it starts"),
    ];
    let missing = needs.into_iter().filter(|(needed, program, ..)| *needed && !is_on_path(program));
    let mut problems: Vec<String> = missing
        .map(|(_, program, package, loss)| format!("{program} is missing, so {loss}: {}", install(package)))
        .collect();

    if confines && is_on_path("bwrap") {
        let trial = system.run("bwrap", &["--ro-bind", "/", "/", "--unshare-net", "true"], QUICK_MS);
        let obstacle = trial.and_then(|printed| printed.succeeded()).err();
        problems
            .extend(obstacle.map(|obstacle| {
                format!("bwrap cannot confine anything until user namespaces are allowed: {obstacle}")
            }));
    }
    problems
}
