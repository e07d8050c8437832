use expect_test::expect;
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use super::{Exposure::*, *};
use crate::{
    confine::{Account, Runner, Survey, Tightened},
    ports::MemoryFiles,
    settings::{Platform, Setup},
};

const BWRAP: &str = "bwrap --ro-bind / / --dev /dev --proc /proc --die-with-parent --tmpfs /tmp --bind /ws /ws --";

/// A machine, and a call on it that runs code unless it is told otherwise.
struct Case {
    files: MemoryFiles,
    setup: Setup,
    session: Session,
    needs: Needs,
    scan: Scan,
    mode: Mode,
}

impl Case {
    fn new(config: Value) -> Self {
        let files = MemoryFiles::default();
        files.dir("/run/user").file("/tmp/draft", "").dir("/ws/src").dir("/ws/.tm-guard").dir("/ws/.git/hooks");
        files.file("/ws/.git/config", "").file("/ws/.env", "REGION=north\n").dir("/home/user/.cache/uv");
        files.dir(&Scope::state_dir("/home/user", Platform::Linux));
        for path in [".ssh/id_rsa", ".npmrc", ".config/gh/hosts.yml", ".config/git/ignore"] {
            files.file(&format!("/home/user/{path}"), "");
        }
        let session = Session {
            account: Account { name: "user".into(), uid: 1000 },
            survey: Survey { temp_entries: vec!["/tmp/draft".into()], ..Survey::default() },
            holder: Some(42),
            keeps_views: true,
            host_processes: false,
            cache_dir: "/tmp/caches".into(),
            listeners: "tcp4 0 0 *.5432 *.* LISTEN\ntcp4 0 0 *.6379 *.* LISTEN".into(),
        };
        let setup = Setup { workspace: "/ws".into(), home: "/home/user".into(), config, ..Setup::default() };
        Self { files, setup, session, needs: Needs::default(), scan: Scan::default(), mode: Mode::WorkspaceWrite }
    }

    fn transparent(self) -> Self {
        Self { needs: Needs { transparent: true, ..self.needs }, ..self }
    }

    fn env(mut self, name: &str, value: &str) -> Self {
        self.setup.env.insert(name.into(), value.into());
        self
    }

    fn profile(&self) -> Profile {
        self.plan(|planner| planner.profile(self.mode))
    }

    fn plan(&self, ask: impl Fn(Planner) -> Profile) -> Profile {
        let Self { files, session, needs, .. } = self;
        let scope = &Scope::new(self.setup.clone(), files).unwrap();
        ask(Planner { scope, hidden: &Hidden::new(scope), files, session, needs, scan: &self.scan })
    }

    #[track_caller]
    fn shows(&self, expected: &[(&str, Exposure)]) {
        let rules = self.profile().rules;
        for (path, exposure) in expected {
            let rule = rules.iter().rfind(|(tree, _)| paths::is_within(path, tree));
            assert_eq!(rule.map_or(ReadOnly, |rule| rule.1), *exposure, "{path} in {rules:#?}");
        }
    }

    fn tightened(&self, host: &[&str]) -> Tightened {
        let host: Vec<String> = host.iter().map(|&word| word.into()).collect();
        Runner::recognise(&host).unwrap().tightened(self.profile(), &self.session)
    }

    fn command(&self, host: &[&str]) -> String {
        self.tightened(host).runner.join(" ")
    }

    fn bubblewrap(&self) -> String {
        self.command(&BWRAP.split(' ').collect::<Vec<_>>())
    }
}

#[test]
fn bubblewrap_for_code() {
    let command = Case::new(json!({})).env("REGION", "north").bubblewrap();
    let (entering, options) = command.split_once(" bwrap ").unwrap();
    expect![[r#"/bin/sh -c LC_ALL=C exec nsenter --target 42 --user --preserve-credentials --net --pid --ipc --mount -- "$0" --unsetenv LC_ALL ${LC_ALL+--setenv LC_ALL "$LC_ALL"} --chdir "$PWD" "$@""#]].assert_eq(entering);
    expect![[r#"
        --ro-bind / /
        --dev /dev
        --proc /proc
        --die-with-parent
        --bind-try /home/user/.cache/uv /home/user/.cache/uv
        --tmpfs /home/user/.config
        --ro-bind-try /home/user/.config/git/ignore /home/user/.config/git/ignore
        --tmpfs /home/user/.local/state/dsh-undo-guard
        --dev-bind /dev/null /home/user/.npmrc
        --tmpfs /home/user/.ssh
        --tmpfs /run
        --bind-try /tmp /tmp
        --ro-bind-try /tmp/draft /tmp/draft
        --bind-try /ws /ws
        --ro-bind /dev/null /ws/.env
        --bind-try /ws/.git /ws/.git
        --ro-bind-try /ws/.git/config /ws/.git/config
        --ro-bind-try /ws/.git/hooks /ws/.git/hooks
        --ro-bind-try /ws/.tm-guard /ws/.tm-guard
        --remount-ro /home/user/.config
        --remount-ro /home/user/.local/state/dsh-undo-guard
        --remount-ro /home/user/.ssh
        --remount-ro /run
        --unsetenv REGION
        --setenv GOCACHE /tmp/caches/gocache
        --setenv npm_config_cache /tmp/caches/npm_config_cache
        --setenv DENO_DIR /tmp/caches/deno_dir
        --setenv ZIG_GLOBAL_CACHE_DIR /tmp/caches/zig_global_cache_dir
        --setenv CCACHE_DIR /tmp/caches/ccache_dir
        --"#]]
    .assert_eq(&options.replace(" --", "\n--"));
}

#[test]
fn a_hidden_file_beside_a_built_program_is_masked() {
    let mut case = Case::new(json!({}));
    case.files.file("/ws/target/CACHEDIR.TAG", "").file("/ws/target/debug/.env", "A=b");
    case.shows(&[("/ws/target/debug/.env", RefusedFile)]);
    case.scan = Scan { hidden_files: Some(vec![]), disposable: vec!["/ws/target".into()], ..Scan::default() };
    case.shows(&[("/ws/target/debug/.env", RefusedFile)]);
}

#[test]
fn a_persistent_shell_does_not_count_on_a_scan_of_one_target() {
    let mut case = Case::new(json!({}));
    (case.scan.hidden_files, case.needs.persistent) = (Some(vec![]), true);
    case.shows(&[("/ws/.env", RefusedFile)]);
}

#[test]
fn disposable_paths_open_their_matches_and_not_where_the_agents_links_lead() {
    let case = Case::new(json!({ "disposablePaths": ["/opt/build-*", "out"] }));
    case.files.dir("/opt/build-1").dir("/opt/other").link("/ws/out", "/opt/other");
    case.shows(&[("/opt/build-1", Writable), ("/opt/other", ReadOnly)]);
}

#[test]
fn a_view_has_the_mounts_of_the_command_and_leaves_it_the_rest() {
    let case = Case::new(json!({})).env("REGION", "north");
    let Tightened { runner, view, .. } = case.tightened(&BWRAP.split(' ').collect::<Vec<_>>());
    let (runner, view) = (runner.join(" "), view.unwrap());
    let (mounts, process) = runner.split_once(" bwrap ").unwrap().1.split_once(" --unsetenv ").unwrap();
    assert!(view.build.join(" ").contains(&format!(" bwrap {mounts} -- ")));
    assert_eq!(view.enter[1].join(" "), format!("--dev-bind / / --die-with-parent --unsetenv {process}"));
    assert!(view.enter[0][2].contains(r#"--net --pid --ipc --mount="$view" --"#));
}

#[test]
fn a_grant_or_an_option_that_is_not_known_gets_no_view() {
    let granted = Case { needs: Needs { granted: true, ..Needs::default() }, ..Case::new(json!({})) };
    assert!(granted.tightened(&BWRAP.split(' ').collect::<Vec<_>>()).view.is_none());
    assert!(Case::new(json!({})).tightened(&["bwrap", "--ro-bind", "/", "/", "--unshare-uts", "--"]).view.is_none());
}

#[test]
fn the_hooks_of_submodules_are_read_only_at_any_depth() {
    let case = Case::new(json!({}));
    for module in ["/ws/.git/modules/vendor/zlib", "/ws/.git/modules/vendor/zlib/modules/test"] {
        case.files.file(&format!("{module}/HEAD"), "").dir(&format!("{module}/hooks"));
        case.shows(&[(&format!("{module}/hooks/pre-commit"), ReadOnly), (&format!("{module}/index"), Pinned)]);
    }
}

#[test]
fn seatbelt_for_code() {
    let mut case = Case::new(json!({ "allowLocalPorts": [5432], "hiddenPaths": ["src/\"odd\\name"] }));
    case.setup.platform = Platform::Darwin;
    case.files.dir("/ws/src/\"odd\\name");
    expect![[r#"
        sandbox-exec -p (version 1) (allow default)
        (deny file-write*) (allow file-write* (literal "/dev/null"))
        (allow file-read-data file-write* (subpath "/home/user/.cache/uv"))
        (deny file-read-data file-write* (subpath "/home/user/.config"))
        (allow file-read-data (subpath "/home/user/.config/git/ignore")) (deny file-write* (subpath "/home/user/.config/git/ignore"))
        (deny file-read-data file-write* (subpath "/home/user/.npmrc"))
        (deny file-read-data file-write* (subpath "/home/user/.ssh"))
        (deny file-read-data file-write* (subpath "/home/user/Library/Application Support/dsh-undo-guard"))
        (allow file-read-data file-write* (subpath "/tmp"))
        (allow file-read-data (subpath "/tmp/draft")) (deny file-write* (subpath "/tmp/draft"))
        (allow file-read-data file-write* (subpath "/ws"))
        (deny file-read-data file-write* (subpath "/ws/.env"))
        (allow file-read-data file-write* (subpath "/ws/.git"))
        (allow file-read-data (subpath "/ws/.git/config")) (deny file-write* (subpath "/ws/.git/config"))
        (allow file-read-data (subpath "/ws/.git/hooks")) (deny file-write* (subpath "/ws/.git/hooks"))
        (allow file-read-data (subpath "/ws/.tm-guard")) (deny file-write* (subpath "/ws/.tm-guard"))
        (allow file-read-data file-write* (subpath "/ws/src"))
        (deny file-read-data file-write* (subpath "/ws/src/\"odd\\name"))
        (deny file-write-unlink (literal "/tmp"))
        (deny file-write-unlink (literal "/ws"))
        (deny file-write-unlink (literal "/ws/.git"))
        (deny file-write-unlink (literal "/ws/src"))
        (deny network*)
        (allow network-bind (local ip "*:*"))
        (allow network-inbound (local ip "localhost:*"))
        (allow network-outbound (remote ip "localhost:*"))
        (deny network-outbound (remote ip "localhost:6379"))
        (allow network-bind (local unix-socket (subpath "/home/user/.cache/uv"))) (allow network-outbound (remote unix-socket (subpath "/home/user/.cache/uv")))
        (allow network-bind (local unix-socket (subpath "/tmp"))) (allow network-outbound (remote unix-socket (subpath "/tmp")))
        (allow network-bind (local unix-socket (subpath "/ws"))) (allow network-outbound (remote unix-socket (subpath "/ws")))
        (deny network-outbound (remote unix-socket (subpath "/home/user/.config")))
        (deny network-outbound (remote unix-socket (subpath "/home/user/.npmrc")))
        (deny network-outbound (remote unix-socket (subpath "/home/user/.ssh")))
        (deny network-outbound (remote unix-socket (subpath "/home/user/Library/Application Support/dsh-undo-guard")))
        (deny network-outbound (remote unix-socket (subpath "/ws/.env")))
        (deny network-outbound (remote unix-socket (subpath "/ws/src/\"odd\\name")))
        (deny lsopen appleevent-send) -- env GOCACHE=/tmp/caches/gocache npm_config_cache=/tmp/caches/npm_config_cache DENO_DIR=/tmp/caches/deno_dir ZIG_GLOBAL_CACHE_DIR=/tmp/caches/zig_global_cache_dir CCACHE_DIR=/tmp/caches/ccache_dir"#]].assert_eq(&case.command(&["sandbox-exec", "-p", "(version 1) (allow default)", "--"]));
}

#[test]
fn landlock_only_loses_the_network_and_credentials() {
    let case = Case::new(json!({})).env("REGION", "north");
    expect!["nsenter --target 42 --user --preserve-credentials --net -- landlock-run --ro / --rw /ws -- env -u REGION"]
        .assert_eq(&case.command(&["landlock-run", "--ro", "/", "--rw", "/ws", "--"]));
}

#[test]
fn without_a_holder_a_command_gets_namespaces_of_its_own() {
    let mut case = Case::new(json!({}));
    case.session.holder = None;
    assert!(case.bubblewrap().starts_with("bwrap --unshare-net --unshare-pid "));
}

#[test]
fn root_loses_the_right_to_unmount() {
    let mut case = Case::new(json!({}));
    case.session.account.uid = 0;
    assert!(case.bubblewrap().contains("--cap-drop ALL") && !case.bubblewrap().contains("SYS_ADMIN"));
}

#[test]
fn a_transparent_command_sees_the_workspace_as_it_is() {
    Case::new(json!({ "hiddenPaths": ["src"] })).transparent().shows(&[
        ("/ws/.env", Writable),
        ("/ws/src", Writable),
        ("/ws/.git/hooks", Writable),
        ("/tmp/draft", Writable),
        ("/home/user/.ssh/id_rsa", EmptyFolder),
    ]);
}

#[test]
fn a_read_only_host_gains_no_writes() {
    let case = Case { mode: Mode::ReadOnly, ..Case::new(json!({})) };
    assert!(case.profile().rules.iter().all(|(_, exposure)| !exposure.is_writable()));
    case.shows(&[("/ws/.env", RefusedFile)]);
}

#[test]
fn only_the_protected_part_of_a_workspace_is_writable() {
    let case = Case::new(json!({ "protectedPaths": ["src"] }));
    case.shows(&[("/ws/src/a", Writable), ("/ws/b", ReadOnly), ("/ws/.env", RefusedFile)]);
    assert!(!case.bubblewrap().contains("/ws /ws "));
}

#[test]
fn a_grant_opens_one_tools_login_but_never_hidden_paths() {
    let needs = Needs { granted: true, tools: vec!["gh".into()], logins: vec!["gh".into()], ..Needs::default() };
    let login = "/home/user/.config/gh/hosts.yml";
    let granted = |config| Case { needs: needs.clone(), ..Case::new(config) }.transparent();
    granted(json!({})).shows(&[(login, ReadOnly), ("/home/user/.ssh", EmptyFolder), ("/home/user/.npmrc", EmptyFile)]);
    granted(json!({ "hiddenPaths": ["~/.config/gh"] })).shows(&[(login, EmptyFolder)]);
    granted(json!({ "hiddenPaths": [login] })).shows(&[(login, EmptyFile)]);
}

#[test]
fn code_reads_a_login_file_only_if_builds_need_it() {
    let (needed, other) = ("/home/user/.m2/settings.xml", "/home/user/.cache/huggingface/token");
    let case = Case::new(json!({}));
    case.files.file(needed, "").file(other, "");
    case.shows(&[(needed, ReadOnly), (other, EmptyFile)]);
    let needs = Needs { granted: true, logins: vec!["hf".into()], ..Needs::default() };
    Case { needs, ..case }.shows(&[(other, ReadOnly)]);
}

#[test]
fn a_projects_npmrc_is_masked_only_if_it_holds_a_login() {
    for (text, expected) in [
        ("fund=false\r\nalways-auth=true\r\n@app:registry=https://npm.example.com/\r\n", Writable),
        ("//npm.example.com/:_authToken=${NPM_TOKEN}", Writable),
        ("//npm.example.com/:_authToken = made-up", RefusedFile),
        ("; _password=made-up", RefusedFile),
        (concat!("registry=https://ann:", "Made4Up9Word", "@npm.internal/"), RefusedFile),
    ] {
        let case = Case::new(json!({}));
        case.files.file("/ws/.npmrc", text);
        case.shows(&[("/ws/.npmrc", expected)]);
    }
}

#[test]
fn a_store_that_is_still_to_come_is_made_for_code_but_not_for_the_self_test() {
    let case = Case::new(json!({ "storeDir": "/data/store" }));
    case.shows(&[("/data/store", EmptyFolder)]);
    assert_eq!(case.profile().create, ["/data/store"]);
    let trial = case.plan(|planner| planner.trial(&Trial::default()));
    assert!(trial.rules.iter().all(|(path, _)| path != "/data/store"));
}

#[test]
fn links_are_masked_and_revealed_where_they_lead() {
    let case = Case::new(json!({}));
    case.files.file("/data/prod", "").link("/ws/src/.env", "/data/prod").link("/ws/src/.env.old", "/nowhere");
    case.files.dir("/home/user/dotfiles/uv").link("/home/user/.config/uv", "../dotfiles/uv");
    case.shows(&[("/data/prod", EmptyFile), ("/nowhere", ReadOnly), ("/home/user/.config/uv/uv.toml", ReadOnly)]);
}

#[test]
fn a_workspace_and_a_toolchain_below_a_masked_folder_stay_usable() {
    let mut case = Case::new(json!({})).env("PATH", "/home/user/.config/nvm/v24/bin:/usr/bin");
    case.files.dir("/home/user/.config/nvim").dir("/home/user/.config/nvm/v24/bin");
    case.setup.workspace = "/home/user/.config/nvim".into();
    case.shows(&[
        ("/home/user/.config/nvim/init.lua", Writable),
        ("/home/user/.config/nvm/v24/lib", ReadOnly),
        ("/home/user/.config/gh", EmptyFolder),
    ]);
}

#[test]
fn a_home_folder_below_tmp_is_no_scratch_space() {
    let mut case = Case::new(json!({})).transparent();
    case.files.dir("/tmp/home");
    case.setup.home = "/tmp/home".into();
    case.shows(&[("/tmp/home/.bashrc", ReadOnly), ("/tmp/new", Writable)]);
}

#[test]
fn a_temp_file_that_the_call_has_saved_is_writable_again() {
    let case = Case { needs: Needs { opened: vec!["/tmp/draft".into()], ..Needs::default() }, ..Case::new(json!({})) };
    case.shows(&[("/tmp/draft", Writable)]);
}

#[test]
fn a_variable_cannot_open_a_folder_by_calling_it_a_cache() {
    let case = Case::new(json!({})).env("GOCACHE", "/home/user");
    case.shows(&[("/home/user/.bashrc", ReadOnly)]);
    assert!(case.profile().set.contains(&("GOCACHE", "/tmp/caches/gocache".into())));
}

#[test]
fn variables_from_a_dotenv_file_go_however_it_was_saved() {
    for text in ["REGION=north", "\u{feff}REGION=north\r\n", "\n# Where\nexport REGION = \"north\"\n"] {
        let case = Case::new(json!({})).env("REGION", "north").env("EDITOR", "vi");
        case.files.file("/ws/.env", text);
        assert_eq!(case.profile().unset, ["REGION"], "{text:?}");
    }
    assert!(Case::new(json!({ "programsMayRead": [".env"] })).env("REGION", "north").profile().unset.is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn no_text_from_the_machine_lifts_a_mask(text in "(LISTEN|/ws|/home/user|/\\.env|\\.\\.|[ /.:=*0-9é\n]){0,40}") {
        let mut case = Case::new(json!({})).env("PATH", &text).env("SSH_AUTH_SOCK", &text).env("GOCACHE", &text);
        case.files.file("/ws/.env", &text);
        case.session.listeners = text;
        case.shows(&[("/ws/.env", RefusedFile), ("/home/user/.ssh/id_rsa", EmptyFolder)]);
    }
}
