//! How each language is spelt.

use crate::programs::Language;

/// Lists of words are separated by spaces.
pub struct Syntax {
    /// For the few rules that only one language has.
    pub language: Language,
    pub line_comments: &'static [&'static str],
    /// One that begins with `=` or `_` counts only at the start of a line.
    pub block_comments: &'static [(&'static str, &'static str)],
    /// Longer openers come first.
    pub quotes: &'static [Quote],
    /// Quotes with a delimiter of the writer's choice: `qq{…}`, `%w[…]`.
    pub quote_operators: &'static [(&'static str, Quoted)],
    /// The letters that may stand before a quote: `r` makes it raw and `f` interpolates `{…}`.
    pub quote_prefixes: &'static str,
    /// The opener of a here-document.
    pub heredoc: Option<&'static str>,
    /// What opens an expression in an interpolating string. `$` alone takes just a variable.
    pub interpolation: &'static str,
    pub has_regex_literals: bool,
    /// Characters besides letters that can begin a name.
    pub sigils: &'static str,
    /// `.` joins strings, and `->` selects a member.
    pub dot_joins: bool,
    pub blocks: Blocks,
    pub calls_without_parentheses: bool,
    pub keywords: &'static [(Keyword, &'static str)],
}

pub struct Quote {
    pub mark: &'static str,
    pub kind: Quoted,
    pub spans_lines: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoted {
    Plain,
    Interpolated,
    /// Interpolated, and run as a shell command.
    Command,
    /// A regular expression or a list of words, whose text is of no interest.
    Skipped,
    /// A pattern and its replacement.
    SkippedTwice,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blocks {
    Braces,
    /// Ruby's `end` is left to the indentation too.
    Indentation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Function,
    /// A function whose body is one expression after a colon.
    Lambda,
    Class,
    /// Declares a type, in which nothing runs.
    Type,
    Variable,
    Import,
    From,
    Export,
    Return,
    For,
    If,
    As,
    Or,
    /// Changes nothing about the expression that follows.
    Transparent,
    /// Any other word that is not an operand.
    Reserved,
}

const fn quote(mark: &'static str, kind: Quoted, spans_lines: bool) -> Quote {
    Quote { mark, kind, spans_lines }
}

const SHELL_LIKE_QUOTES: &[Quote] =
    &[quote("'", Quoted::Plain, true), quote("\"", Quoted::Interpolated, true), quote("`", Quoted::Command, true)];

pub static PYTHON: Syntax = Syntax {
    language: Language::Python,
    line_comments: &["#"],
    block_comments: &[],
    quotes: &[
        quote("'''", Quoted::Plain, true),
        quote("\"\"\"", Quoted::Plain, true),
        quote("'", Quoted::Plain, false),
        quote("\"", Quoted::Plain, false),
    ],
    quote_operators: &[],
    quote_prefixes: "rbfutRBFUT",
    heredoc: None,
    interpolation: "{",
    has_regex_literals: false,
    sigils: "_",
    dot_joins: false,
    blocks: Blocks::Indentation,
    calls_without_parentheses: false,
    keywords: &[
        (Keyword::Function, "def"),
        (Keyword::Lambda, "lambda"),
        (Keyword::Class, "class"),
        (Keyword::Import, "import"),
        (Keyword::From, "from"),
        (Keyword::Return, "return"),
        (Keyword::For, "for"),
        (Keyword::If, "if"),
        (Keyword::As, "as"),
        (Keyword::Or, "or"),
        (Keyword::Transparent, "await"),
        (Keyword::Reserved, "and assert async del elif else except finally in is not raise try while with yield"),
    ],
};

pub static JAVASCRIPT: Syntax = Syntax {
    language: Language::JavaScript,
    line_comments: &["//", "#!"],
    block_comments: &[("/*", "*/")],
    quotes: &[
        quote("'", Quoted::Plain, false),
        quote("\"", Quoted::Plain, false),
        quote("`", Quoted::Interpolated, true),
    ],
    quote_operators: &[],
    quote_prefixes: "",
    heredoc: None,
    interpolation: "${",
    has_regex_literals: true,
    sigils: "_$#",
    dot_joins: false,
    blocks: Blocks::Braces,
    calls_without_parentheses: false,
    keywords: &[
        (Keyword::Function, "function"),
        (Keyword::Class, "class"),
        (Keyword::Type, "interface"),
        (Keyword::Variable, "const let var"),
        (Keyword::Import, "import"),
        (Keyword::Export, "export"),
        (Keyword::Return, "return"),
        (Keyword::For, "for"),
        (Keyword::If, "if"),
        (Keyword::Transparent, "async await new"),
        (Keyword::Reserved, "case catch delete do else finally in instanceof switch throw try typeof void while yield"),
    ],
};

pub static RUBY: Syntax = Syntax {
    language: Language::Ruby,
    line_comments: &["#"],
    block_comments: &[("=begin", "\n=end"), ("__END__", "\0")],
    quotes: SHELL_LIKE_QUOTES,
    quote_operators: &[
        ("%q", Quoted::Plain),
        ("%Q", Quoted::Interpolated),
        ("%x", Quoted::Command),
        ("%w", Quoted::Skipped),
        ("%i", Quoted::Skipped),
        ("%r", Quoted::Skipped),
        ("%", Quoted::Interpolated),
    ],
    quote_prefixes: "",
    heredoc: Some("<<"),
    interpolation: "#{",
    has_regex_literals: true,
    sigils: "_$@",
    dot_joins: false,
    blocks: Blocks::Indentation,
    calls_without_parentheses: true,
    keywords: &[
        (Keyword::Function, "def"),
        (Keyword::Class, "class module"),
        (Keyword::Return, "return"),
        (Keyword::For, "for"),
        (Keyword::If, "if"),
        (Keyword::Reserved, "and begin case do else elsif end ensure in not or rescue then unless until when while"),
    ],
};

pub static PERL: Syntax = Syntax {
    language: Language::Perl,
    line_comments: &["#"],
    block_comments: &[
        ("=pod", "\n=cut"),
        ("=head", "\n=cut"),
        ("=item", "\n=cut"),
        ("=over", "\n=cut"),
        ("=begin", "\n=cut"),
        ("=encoding", "\n=cut"),
        ("__END__", "\0"),
        ("__DATA__", "\0"),
    ],
    quotes: SHELL_LIKE_QUOTES,
    quote_operators: &[
        ("qq", Quoted::Interpolated),
        ("qx", Quoted::Command),
        ("qw", Quoted::Skipped),
        ("qr", Quoted::Skipped),
        ("q", Quoted::Plain),
        ("m", Quoted::Skipped),
        ("s", Quoted::SkippedTwice),
        ("tr", Quoted::SkippedTwice),
        ("y", Quoted::SkippedTwice),
    ],
    quote_prefixes: "",
    heredoc: Some("<<"),
    interpolation: "$",
    has_regex_literals: true,
    sigils: "_$@",
    dot_joins: true,
    blocks: Blocks::Braces,
    calls_without_parentheses: true,
    keywords: &[
        (Keyword::Function, "sub"),
        (Keyword::Variable, "my our local"),
        (Keyword::Import, "use"),
        (Keyword::Return, "return"),
        (Keyword::If, "if"),
        (Keyword::Reserved, "and cmp else elsif eq for foreach ne not or package unless until while"),
    ],
};

pub static PHP: Syntax = Syntax {
    language: Language::Php,
    line_comments: &["//", "#"],
    block_comments: &[("/*", "*/"), ("?>", "<?")],
    quotes: SHELL_LIKE_QUOTES,
    quote_operators: &[],
    quote_prefixes: "",
    heredoc: Some("<<<"),
    interpolation: "$",
    has_regex_literals: false,
    sigils: "_$",
    dot_joins: true,
    blocks: Blocks::Braces,
    calls_without_parentheses: true,
    keywords: &[
        (Keyword::Function, "function"),
        (Keyword::Class, "class trait"),
        (Keyword::Type, "interface"),
        (Keyword::Return, "return"),
        (Keyword::If, "if"),
        (Keyword::As, "as"),
        (Keyword::Transparent, "new"),
        (Keyword::Reserved, "and catch echo else elseif for foreach or switch throw try while"),
    ],
};

/// Functions are walked where they stand, as blocks, since a program's one file uses all that it defines.
pub static GO: Syntax = Syntax {
    language: Language::Go,
    line_comments: &["//"],
    quotes: &[quote("'", Quoted::Plain, false), quote("\"", Quoted::Plain, false), quote("`", Quoted::Plain, true)],
    has_regex_literals: false,
    sigils: "_",
    keywords: &[
        (Keyword::Variable, "const var"),
        (Keyword::Reserved, "case defer else for func go if import package range return select switch type"),
    ],
    ..JAVASCRIPT
};

pub static LUA: Syntax = Syntax {
    language: Language::Lua,
    line_comments: &["--", "#!"],
    block_comments: &[("--[[", "]]"), ("--[=[", "]=]")],
    quotes: &[quote("'", Quoted::Plain, false), quote("\"", Quoted::Plain, false)],
    calls_without_parentheses: true,
    keywords: &[
        (Keyword::Variable, "local"),
        (Keyword::Or, "or"),
        (Keyword::Reserved, "and do else elseif end for function if in not repeat return then until while"),
    ],
    ..GO
};
