//! The reasons for which a call can be refused, each with its way forward.

use super::Category;

macro_rules! rules {
    ($($name:ident $id:literal $category:ident $setting:expr, $advice:literal;)*) => {
        /// From the gravest down: a call that breaks several is refused under the first.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Rule { $($name),* }

        impl Rule {
            /// Stable: audit logs and users' scripts hold it.
            pub fn id(self) -> &'static str {
                match self { $(Self::$name => $id),* }
            }

            pub fn category(self) -> Category {
                match self { $(Self::$name => Category::$category),* }
            }

            /// What the user could set to allow the call.
            pub fn setting(self) -> Option<&'static str> {
                match self { $(Self::$name => $setting),* }
            }

            /// What the agent can do instead.
            pub fn advice(self) -> &'static str {
                match self { $(Self::$name => $advice),* }
            }
        }
    };
}

rules! {
    Internal "internal-error" Unknown None,
        "Nothing was run. Try the call again, or in another form.";
    BadArguments "bad-arguments" Unknown None,
        "Call the tool again with the arguments that its schema asks for.";
    Syntax "syntax" Unknown None,
        "Correct the command and run it again.";
    Limit "limit" Unknown None,
        "Split the work into smaller calls.";
    DeniedTool "denied-tool" Unknown Some("take it out of extraDenyTools"),
        "Do the work with another tool.";
    HiddenPath "hidden-path" Read Some("allow"),
        "Work without it: a template such as .env.example, or the code that uses it, shows what it holds.";
    GitGuardStrict "git-guard-strict" VcsLocal Some("gitGuard.strict: false"),
        "Work on the files directly and leave git to the user.";
    GitGuard "git-guard" VcsLocal Some("gitGuard.enabled: false"),
        "Leave your changes in the working tree for the user. Reading with status, log, diff and show still works.";
    Catastrophe "catastrophic" System None,
        "Name just the files that you mean, inside the workspace or a temp folder of your own.";
    Tamper "tamper" System None,
        "Leave it as it is, and tell the user what should change there.";
    LeaveSandbox "leave-sandbox" System None,
        "Make the call again without sandbox_permissions.";
    MaskWriteBack "mask-write-back" FileWrite None,
        "Edit only the text around the mask, so that the real value stays in the file.";
    NotConfined "not-confined" LocalExec Some("confine: auto"),
        "Tell the user that code cannot be run on this machine; tm_status says what is missing.";
    SplitCommand "split-command" Mixed None,
        "Run the git part and the rest as two separate calls.";
    System "system" System Some("denySystem: false, or the command in trustedCommands"),
        "Do without it, or tell the user what needs doing on this machine.";
    RemoteGit "remote-git" VcsRemote Some("the command in trustedCommands, or denyNetwork: false"),
        "Work with the local branches and commit there; the user can fetch or push later.";
    Install "install" Package Some("the command in trustedCommands, or denyNetwork: false"),
        "Use what is installed already, or an offline install into the workspace, and tell the user what is missing.";
    Network "network" Network Some("the command in trustedCommands, or denyNetwork: false"),
        "Use the files on this machine, and tell the user what you needed from the network.";
    LocalNetwork "local-network" LocalNetwork Some("the port in allowLocalPorts"),
        "Test the code in-process, through the project's own tests.";
    Signal "signal" Process Some("denySystem: false"),
        "Start servers with run_in_background and stop them with job_kill, or bound them with timeout.";
    WriteOutside "write-outside" FileWrite Some("the folder in protectedPaths"),
        "Write inside the workspace or a temp folder instead.";
    RunOutside "run-outside" LocalExec Some("the folder in protectedPaths"),
        "Run it from the workspace, or on a copy in a temp folder.";
    HomeWorkspace "home-workspace" FileWrite Some("a project folder as the workspace, or in protectedPaths"),
        "Change files by name, and run code in a temp folder.";
    UnboundedWrite "unbounded-write" FileWrite None,
        "Work the path out first, then spell it out in a second call.";
    UngatedTool "ungated-tool" Unknown Some("the tool in extraAllowTools"),
        "Call bash and the file tools directly. If this is the only tool on offer, tell the user to turn code mode off \
         (DSH_TOOLS_MODE=native, or a preset other than code).";
    UnknownTool "unknown-tool" Unknown Some("the tool in extraAllowTools"),
        "Do the work with bash and the file tools.";
    DynamicCommand "dynamic-command" Unknown None,
        "Work it out first, then spell it out in a second call.";
    UnknownProgram "unknown-program" Unknown Some("the program in allowPrograms"),
        "Use a standard tool, or one of the project's own scripts.";
}

impl Rule {
    /// The call could not be read, so hidden paths cannot be ruled out even with the gate off.
    pub(super) fn blinds_the_guard(self) -> bool {
        self <= Self::Limit
    }

    /// It is refused only because it might not be undone, which a person may accept.
    pub(super) fn may_be_approved(self) -> bool {
        self >= Self::System
    }

    /// What `trustedCommands` opens.
    pub(super) fn yields_to_trust(self) -> bool {
        (Self::System..=Self::LocalNetwork).contains(&self)
    }
}
