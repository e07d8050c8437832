use serde::Serialize;

/// The `config:` block with its defaults filled in. Paths are still as the user wrote them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    pub gate: bool,
    pub protected_paths: Vec<String>,
    pub deny_network: bool,
    pub deny_system: bool,
    pub deny_read_paths: Vec<String>,
    pub extra_allow_tools: Vec<String>,
    pub extra_deny_tools: Vec<String>,
    pub require_git_baseline: bool,
    pub fail_closed: bool,
    pub fail_closed_block_reads: bool,
    pub snapshot_cooldown_seconds: i64,
    pub blocking_backup_before_write: bool,
    pub require_task_snapshot: bool,
    pub turn_reports: bool,
    pub verbose: bool,
    pub auto_approve: bool,
    pub hidden_paths: Vec<String>,
    pub allow: Vec<String>,
    pub extra_name_rules: Vec<String>,
    pub extra_dir_segments: Vec<String>,
    pub mask_results: bool,
    pub hide_paths_in_results: bool,
    pub mask_notice: bool,
    pub git_guard: GitGuard,
    pub allow_programs: Vec<String>,
    pub trusted_commands: Vec<String>,
    pub on_irreversible: OnIrreversible,
    pub confine: Confine,
    pub programs_may_read: Vec<String>,
    pub allow_local_ports: Vec<u16>,
    /// `None` leaves it to the scan, which skips only provable caches.
    pub disposable_paths: Option<Vec<String>>,
    /// `None` is the user's state folder.
    pub store_dir: Option<String>,
    pub retention_days: u64,
    pub store_budget_mb: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GitGuard {
    pub enabled: bool,
    pub log: bool,
    pub log_file: String,
    pub strict: bool,
    /// Activity to `auto` or `approve`. It is checked and recorded, and decides nothing.
    pub policy: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum OnIrreversible {
    Deny,
    Ask,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Confine {
    Auto,
    Required,
    Off,
}

const DENY_READ_PATHS: &str = "~/.ssh ~/.aws ~/.gnupg ~/.kube ~/.docker ~/.netrc ~/.git-credentials ~/.npmrc \
    ~/.pypirc ~/.config ~/Library/Keychains ~/Library/Cookies";

impl Default for Settings {
    fn default() -> Self {
        Self {
            gate: true,
            protected_paths: vec![".".into()],
            deny_network: true,
            deny_system: true,
            deny_read_paths: DENY_READ_PATHS.split(' ').map(String::from).collect(),
            extra_allow_tools: Vec::new(),
            extra_deny_tools: Vec::new(),
            require_git_baseline: true,
            fail_closed: true,
            fail_closed_block_reads: false,
            snapshot_cooldown_seconds: 30,
            blocking_backup_before_write: false,
            require_task_snapshot: true,
            turn_reports: true,
            verbose: true,
            auto_approve: true,
            hidden_paths: Vec::new(),
            allow: Vec::new(),
            extra_name_rules: Vec::new(),
            extra_dir_segments: Vec::new(),
            mask_results: true,
            hide_paths_in_results: true,
            mask_notice: true,
            git_guard: GitGuard::default(),
            allow_programs: Vec::new(),
            trusted_commands: Vec::new(),
            on_irreversible: OnIrreversible::Deny,
            confine: Confine::Auto,
            programs_may_read: Vec::new(),
            allow_local_ports: Vec::new(),
            disposable_paths: None,
            store_dir: None,
            retention_days: 14,
            store_budget_mb: 5120,
        }
    }
}

impl Default for GitGuard {
    fn default() -> Self {
        let automatic = ["read", "index", "record", "suggest", "message"].map(|activity| (activity, "auto"));
        let approved = ["write", "commit", "spawn"].map(|activity| (activity, "approve"));
        let mut policy = serde_json::Map::new();
        for (activity, mode) in automatic.into_iter().chain(approved) {
            policy.insert(activity.into(), mode.into());
        }
        let log_file = "~/.dsh/playform/plugin-dsh-gitguard.log".into();
        Self { enabled: false, log: true, log_file, strict: false, policy }
    }
}
