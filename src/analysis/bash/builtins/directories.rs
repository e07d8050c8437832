//! `cd`, `pushd`, `popd` and `pwd`.

use super::Options;
use crate::{
    analysis::bash::{
        interpreter::Interpreter,
        values::{
            Field, Flow, State, Status,
            holes::{self, ANY},
        },
    },
    effects::Access,
    paths::{self, Follow},
    ports::{FileKind, Files},
};

const STACK: &str = "pushd stack";

impl Interpreter<'_> {
    pub(super) fn change_dir(&mut self, name: &str, arguments: &[Field], state: State) -> Flow {
        let options = Options::parse(arguments, "");
        let mut moved = state.clone();
        let mut stack = state.values(STACK).to_vec();
        let is_stack_known = state.get(STACK).is_none_or(|stack| !stack.unordered) && options.given.is_empty();
        let target = match (name, options.operands.first()) {
            ("cd", None) => Field::new(self.tilde("", &state)),
            ("cd" | "pushd", Some(target)) if target.text == "-" => Field::new(self.tilde("-", &state)),
            ("cd", Some(target)) => target.clone(),
            _ if !is_stack_known => Field::new(ANY),
            ("pushd", Some(target)) => target.clone(),
            _ => match stack.pop() {
                Some(top) => Field::new(top),
                None => return state.ending(Status::Failed),
            },
        };
        if name != "cd" {
            stack.extend((name == "pushd").then(|| state.dir.to_string()));
            self.set_array(STACK, stack, !is_stack_known, &mut moved);
        }
        let dir = self.destination(&target, options.has("P") || state.has_option("physical"), &state);
        if !self.spend(dir.len()) {
            return vec![state];
        }
        self.read(&target.with(dir.as_str()), Access::Probe, &state);
        moved.set("OLDPWD", &*state.dir);
        moved.replace("PWD", None);
        moved.dir = dir.into();
        let has_been_there = name == "popd" || arguments.first().is_some_and(|argument| argument.text == "-");
        let is_sure = options.operands.len() < 2 && (has_been_there || self.is_there(&moved.dir));
        let mut flow = moved.ending(Status::Succeeded);
        if !is_sure {
            let failed = State { status: Status::Failed, ..state };
            flow.push(if failed.has_option("errexit") && !self.frame.tested { self.exit(failed) } else { failed });
        }
        flow
    }

    fn destination(&self, target: &Field, is_physical: bool, state: &State) -> String {
        let is_searched =
            state.text("CDPATH").is_some_and(|dirs| !dirs.is_empty()) && !target.text.starts_with(['/', '.']);
        if is_searched {
            return ANY.into();
        }
        let path = holes::absolute(&state.dir, &holes::cover_paths(&target.text.lines().collect::<Vec<_>>()));
        let real = (is_physical && holes::is_exact(&path)).then(|| self.real(&path, Follow::All));
        real.flatten().unwrap_or_else(|| holes::tidy(&path))
    }

    /// Whether `cd` is sure to succeed. A folder that a wildcard or a search gives is taken to exist, and so is one in
    /// a workspace that is itself not on this disk, as when a command is only being checked.
    fn is_there(&self, dir: &str) -> bool {
        if !holes::is_exact(dir) {
            return !dir.contains(ANY);
        }
        let workspace = &self.scope.workspace;
        self.is_landmark(dir)
            || self.real(dir, Follow::All).is_some_and(|real| self.disk.kind(&real) == Some(FileKind::Dir))
            || paths::is_within(dir, workspace) && self.disk.lacks(workspace)
    }

    pub(super) fn print_dir(&self, arguments: &[Field], state: &mut State) {
        let dir = self.destination(&Field::new("."), Options::parse(arguments, "").has("P"), state);
        state.print(&(dir + "\n"));
    }
}
