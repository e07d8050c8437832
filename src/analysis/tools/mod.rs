//! The host's built-in tools.

mod arguments;
mod files;

use arguments::Arguments;

use super::{
    bash::{self, Replays, Start},
    code::{self, Language},
};
use crate::{
    effects::{Access, Action, Call, Doubt, Effect, Effects, Purpose, ShellState},
    paths,
    ports::Files,
    programs::is_listed,
    settings::Scope,
};

/// Tools that touch only the conversation, the agent's own jobs, or agents whose calls come back through the gate.
const HARMLESS: &str = "todo_write skill exit_plan_mode ask_user_question create_goal get_goal update_goal \
    job_list job_output job_kill subagent subagent_fork ralph send_message interrupt_agent list_agents wait_agent report \
    terminal_open terminal_read terminal_signal terminal_close terminal_list schedule_create schedule_delete schedule_list \
    schedule_update present list_subagent_models working_directory \
    team_task_create team_task_get team_task_list team_task_update \
    session_search session_trace session_event_read session_event_search session_event_trace \
    tm_snapshot tm_list_snapshots tm_rollback tm_audit tm_status tm_backup tm_backup_status";

/// What `call` may do. Arguments of the wrong type are an effect too, so that policy refuses them.
pub fn analyse(call: &Call, scope: &Scope, files: &dyn Files, replays: &Replays) -> Effects {
    let tool = Tool { name: &call.tool, arguments: Arguments::new(call), scope, files, replays };
    tool.effects(call.shell.as_ref()).unwrap_or_else(|mistake| of([Action::unknown(Doubt::Arguments, mistake)]))
}

struct Tool<'a> {
    name: &'a str,
    arguments: Arguments<'a>,
    scope: &'a Scope,
    files: &'a dyn Files,
    replays: &'a Replays,
}

impl Tool<'_> {
    fn effects(&self, shell: Option<&ShellState>) -> Result<Effects, String> {
        match self.name {
            "bash" => self.bash(shell),
            "terminal_send" => self.terminal(),
            "read" | "read_image" | "lsp" => self.read(self.arguments.path("file_path")?),
            "write" => self.write(self.arguments.path("file_path")?, self.arguments.text("content")?, None),
            "edit" => {
                let (old, new) = (self.arguments.text("old_string")?, self.arguments.text("new_string")?);
                self.write(self.arguments.path("file_path")?, new, Some(old))
            }
            "str_replace_editor" => self.editor(),
            "glob" => self.search(Access::List, Some(self.arguments.text("pattern")?)),
            "grep" => self.search(Access::Search, self.arguments.optional_text("include")?),
            "run_code" => self.unseen_code("code"),
            "workflow" => self.unseen_code("script"),
            name if name.starts_with("web_") => Ok(of([Action::network(Purpose::Request)])),
            name if is_listed(HARMLESS, name) => Ok(Effects::default()),
            name => {
                let is_ungated = name.starts_with("cordis_") || name.starts_with("subagent_");
                let doubt = if is_ungated { Doubt::Ungated } else { Doubt::Tool };
                Ok(self.opaque(doubt, self.arguments.possible_paths()))
            }
        }
    }

    fn bash(&self, shell: Option<&ShellState>) -> Result<Effects, String> {
        let command = self.arguments.text("command")?;
        // The persistent shell takes no `workdir`, and stays where it is if given one.
        let dir = match self.arguments.optional_path("workdir")?.filter(|_| shell.is_none()) {
            Some(dir) if dir.starts_with('/') && dir.contains("..") => self.kernel_path(dir).1,
            Some(dir) => paths::join(&self.scope.workspace, dir),
            None => self.scope.workspace.clone(),
        };
        let mut effects = bash::analyse(command, Start { dir: &dir, shell }, self.scope, self.files, self.replays);
        effects.background |= self.arguments.flag("run_in_background")?;
        if self.leaves_sandbox()? {
            effects.list.push(effect(Action::LeaveSandbox));
        }
        Ok(effects)
    }

    /// A terminal is a shell about which nothing is known.
    fn terminal(&self) -> Result<Effects, String> {
        if self.arguments.is_false("submit") {
            return Ok(of([Action::unknown(Doubt::Dynamic, "a line that is typed in parts")]));
        }
        let start =
            Start { dir: &self.scope.workspace, shell: Some(&ShellState { lost: true, ..ShellState::default() }) };
        let effects = bash::analyse(self.arguments.text("text")?, start, self.scope, self.files, self.replays);
        Ok(Effects { background: true, shell: None, ..effects })
    }

    fn editor(&self) -> Result<Effects, String> {
        let path = self.arguments.path("path")?;
        let new = self.arguments.optional_text("new_str")?.unwrap_or_default();
        match self.arguments.text("command")? {
            "view" => self.read(path),
            "create" => self.write(path, self.arguments.text("file_text")?, None),
            "str_replace" => self.write(path, new, Some(self.arguments.text("old_str")?)),
            "insert" => self.write(path, new, Some("")),
            _ => Err("`command` must be view, create, str_replace or insert".into()),
        }
    }

    fn unseen_code(&self, key: &str) -> Result<Effects, String> {
        let literals =
            code::path_literals(Language::JavaScript, self.arguments.optional_text(key)?.unwrap_or_default());
        Ok(self.opaque(Doubt::Ungated, literals.iter().map(String::as_str).collect()))
    }

    /// Even if the user allows such a tool, it must not be pointed at something hidden.
    fn opaque(&self, doubt: Doubt, paths: Vec<&str>) -> Effects {
        let place = |path: &str| self.place(&self.scope.absolute(path.strip_prefix("file://").unwrap_or(path)));
        let reads = paths.into_iter().map(|path| Action::Read { place: place(path), access: Access::Contents });
        of(reads.chain([Action::unknown(doubt, self.name)]))
    }

    fn leaves_sandbox(&self) -> Result<bool, String> {
        Ok(self.arguments.optional_text("sandbox_permissions")?.is_some_and(|mode| mode != "workspace-write"))
    }
}

fn effect(action: Action) -> Effect {
    Effect { action, step: None, span: 0..0, source: None }
}

fn of(actions: impl IntoIterator<Item = Action>) -> Effects {
    Effects { list: actions.into_iter().map(effect).collect(), ..Effects::default() }
}
