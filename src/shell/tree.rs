use std::{borrow::Cow, cell::Cell, ops::Range, rc::Rc};

/// Commands in the order written. Pipelines and `&&` chains are runs of items, told apart by their links.
pub type List<'a> = Vec<Item<'a>>;

#[derive(Debug)]
pub struct Item<'a> {
    /// Set on the first command of a pipeline that has `!` in front.
    pub negated: bool,
    pub command: Command<'a>,
    pub link: Link,
}

/// What follows a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Pipe,
    And,
    Or,
    Background,
    /// `;`, a new line or the end.
    Next,
}

#[derive(Debug)]
pub struct Command<'a> {
    pub kind: Kind<'a>,
    pub redirects: Vec<Redirect<'a>>,
    pub span: Range<usize>,
}

#[derive(Debug)]
pub enum Kind<'a> {
    Simple {
        assignments: Vec<Word<'a>>,
        words: Vec<Word<'a>>,
    },
    Subshell(List<'a>),
    Group(List<'a>),
    If {
        branches: Vec<Branch<'a>>,
        otherwise: List<'a>,
    },
    While {
        until: bool,
        branch: Branch<'a>,
    },
    /// `for` or `select`. With no `in`, it goes over the arguments.
    For {
        name: &'a str,
        items: Option<Vec<Word<'a>>>,
        body: List<'a>,
    },
    ArithmeticFor {
        header: Vec<Part<'a>>,
        body: List<'a>,
    },
    Case {
        subject: Word<'a>,
        arms: Vec<Arm<'a>>,
    },
    /// `[[ … ]]`. Its operators are words too.
    Test(Vec<Word<'a>>),
    Arithmetic(Vec<Part<'a>>),
    /// The body is kept as text, since it outlives the tree. `None` if a here-document of its own lies outside it.
    Function {
        name: &'a str,
        body: Option<&'a str>,
    },
    Coprocess(Box<Command<'a>>),
}

#[derive(Debug)]
pub struct Branch<'a> {
    pub condition: List<'a>,
    pub body: List<'a>,
}

#[derive(Debug)]
pub struct Arm<'a> {
    pub patterns: Vec<Word<'a>>,
    pub body: List<'a>,
    /// It ends in `;&` or `;;&`.
    pub goes_on: bool,
}

#[derive(Debug)]
pub struct Redirect<'a> {
    /// The number or `{name}` in front of the operator, or nothing.
    pub descriptor: &'a str,
    pub operator: Operator<'a>,
    pub target: Word<'a>,
    pub span: Range<usize>,
}

#[derive(Debug)]
pub enum Operator<'a> {
    Read,
    Write,
    Append,
    ReadWrite,
    /// `<&`
    CopyInput,
    /// `>&`, which writes to a file if its target is no descriptor.
    CopyOutput,
    HereString,
    HereDocument(Rc<HereDocument<'a>>),
}

#[derive(Debug)]
pub struct HereDocument<'a> {
    pub delimiter: String,
    /// The delimiter is unquoted.
    pub expands: bool,
    pub strips_tabs: bool,
    /// Filled in when the parser reaches the end of the line.
    pub body: Cell<&'a str>,
}

#[derive(Debug)]
pub struct Word<'a> {
    /// As it was written.
    pub text: &'a str,
    /// Empty for the usual word, which has no quotes and no `$`, so that it costs no allocation.
    pub parts: Vec<Part<'a>>,
}

#[derive(Clone, Debug)]
pub enum Part<'a> {
    /// Unquoted, so braces, wildcards and `~` count.
    Bare(&'a str),
    Quoted(Cow<'a, str>),
    Expansion {
        expansion: Rc<Expansion<'a>>,
        quoted: bool,
    },
}

#[derive(Debug)]
pub enum Expansion<'a> {
    Parameter(Parameter<'a>),
    Command(List<'a>),
    /// The command between backquotes, with their escapes removed.
    Backquoted(String),
    Arithmetic(Vec<Part<'a>>),
    /// `<(…)` or `>(…)`.
    Process {
        list: List<'a>,
        is_written: bool,
    },
    /// The `(…)` of an assignment.
    Array(Vec<Word<'a>>),
}

#[derive(Debug, Default)]
pub struct Parameter<'a> {
    /// `#` for the length, `!` for indirection, or nothing.
    pub prefix: &'a str,
    /// Empty in a bad substitution, which bash only refuses when it expands it.
    pub name: &'a str,
    pub subscript: Option<Vec<Part<'a>>>,
    /// Such as `:-`, `##` or `/`, or nothing.
    pub operator: &'a str,
    pub operand: Vec<Part<'a>>,
}
