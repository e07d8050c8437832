//! `find`, whose arguments are an expression: which names reach each of its actions.

use super::{Arg, Command, Feed, Invocation, Items, Lookup, Output, Paths, Use, Value, is_listed};
use crate::effects::{Access, Change};

const OPTIONS: &str = "-H -L -P -E -X -d -s -x -O1 -O2 -O3";
const TESTS_WITH_VALUE: &str = "-path -ipath -wholename -iwholename -regex -iregex -lname -ilname -type -xtype -size \
    -perm -user -group -uid -gid -links -inum -samefile -fstype -maxdepth -mindepth -regextype -newer -newermt -mtime \
    -atime -ctime -mmin -amin -cmin";
/// The most names and actions that are kept, so that a long expression takes linear time.
const MOST_KEPT: usize = 64;

/// Globs, one of which each name matches. `None` if it may be any name.
type Names = Option<Vec<Value>>;

/// The expression between one pair of parentheses, as far as it has been read.
struct Group {
    /// What reaches the group.
    entering: Names,
    /// What has passed the tests since the last `-o`.
    passing: Names,
    /// What has passed the alternatives before that.
    passed: Names,
    negated: bool,
}

struct Expression<'a> {
    args: &'a [Arg<'a>],
    roots: Vec<Value>,
    group: Group,
    outer: Vec<Group>,
    /// What reaches a `-print`, if there is one.
    printed: Option<Names>,
    prints_other_text: bool,
    uses: Vec<Use>,
}

pub fn describe(args: &[Arg]) -> Invocation {
    let is_option = |arg: &&Arg| is_listed(OPTIONS, arg.text);
    let first_root = 1 + args.iter().skip(1).take_while(is_option).count();
    let is_root = |arg: &&Arg| !arg.text.starts_with('-') && !matches!(arg.text, "(" | "!");
    let first_term = first_root + args.iter().skip(first_root).take_while(is_root).count();
    let operands: Vec<_> = (first_root..first_term).map(Value::word).collect();
    let roots = if operands.is_empty() { vec![Value::HERE] } else { operands.clone() };

    let uses = roots.iter().map(|&root| Use::Read(root, Access::List)).collect();
    let group = Group::new(None, false);
    let mut expression =
        Expression { args, roots, group, outer: Vec::new(), printed: None, prints_other_text: false, uses };
    let mut index = first_term;
    while index < args.len() {
        index = expression.term(index);
    }
    let names = expression.printed.take().unwrap_or_else(|| expression.group.result());
    let output = if expression.prints_other_text { Output::Unknown } else { Output::Paths(expression.paths(names)) };
    Invocation { program: "find", operands, uses: expression.uses, output, ..Invocation::default() }
}

impl Group {
    fn new(entering: Names, negated: bool) -> Self {
        Self { passing: entering.clone(), entering, passed: Some(Vec::new()), negated }
    }

    fn result(&self) -> Names {
        if self.negated { self.entering.clone() } else { either(&self.passed, &self.passing) }
    }
}

fn either(one: &Names, other: &Names) -> Names {
    Some([one.as_deref()?, other.as_deref()?].concat()).filter(|names| names.len() <= MOST_KEPT)
}

impl Expression<'_> {
    /// Reads the term at `index`, and returns where the next one starts.
    fn term(&mut self, index: usize) -> usize {
        let negated = matches!(self.args[index - 1].text, "!" | "-not");
        let value = Value::word(index + 1);
        match self.args[index].text {
            "(" => {
                let inner = Group::new(self.group.passing.clone(), negated);
                self.outer.push(std::mem::replace(&mut self.group, inner));
            }
            ")" => {
                if let Some(outer) = self.outer.pop() {
                    self.group = Group { passing: self.group.result(), ..outer };
                }
            }
            "-o" | "-or" | "," => {
                self.group.passed = either(&self.group.passed, &self.group.passing);
                self.group.passing = self.group.entering.clone();
            }
            test @ ("-name" | "-iname") => {
                let ignores_capitals = test == "-iname" && value.of(self.args).text.contains(char::is_uppercase);
                if !negated && !ignores_capitals {
                    self.group.passing = Some(vec![value]);
                }
                return index + 2;
            }
            "-print" | "-print0" => {
                let earlier = self.printed.take().unwrap_or(Some(Vec::new()));
                self.printed = Some(either(&earlier, &self.group.passing));
            }
            "-delete" => self.act(Use::RemoveEach),
            "-ls" => self.prints_other_text = true,
            "-printf" => {
                self.prints_other_text = true;
                return index + 2;
            }
            action @ ("-fprint" | "-fprint0" | "-fls" | "-fprintf") => {
                self.uses.push(Use::Write(value, Change::InPlace));
                return index + if action == "-fprintf" { 3 } else { 2 };
            }
            "-files0-from" => self.uses.push(Use::Unknown),
            action @ ("-exec" | "-ok" | "-execdir" | "-okdir") => return self.exec(index + 1, action.ends_with("dir")),
            test if is_listed(TESTS_WITH_VALUE, test) => return index + 2,
            _ => {}
        }
        index + 1
    }

    fn exec(&mut self, start: usize, in_item_folder: bool) -> usize {
        let args = self.args;
        let is_end = |&at: &usize| args[at].text == ";" || (args[at].text == "+" && args[at - 1].text == "{}");
        let end = (start..args.len()).find(is_end).unwrap_or(args.len());
        self.prints_other_text = true;
        if start < end {
            self.act(|paths| {
                let feed = Feed { items: Items::Paths(paths), placeholder: Some(Value::Fixed("{}")), in_item_folder };
                Use::Command(Command { words: start..end, lookup: Lookup::Path, feed: Some(feed) })
            });
        }
        end + 1
    }

    fn act(&mut self, action: impl FnOnce(Paths) -> Use) {
        let is_too_long = self.uses.len() > self.roots.len() + MOST_KEPT;
        self.uses.push(if is_too_long { Use::Unknown } else { action(self.paths(self.group.passing.clone())) });
    }

    fn paths(&self, names: Names) -> Paths {
        Paths { roots: self.roots.clone(), names: names.unwrap_or_default() }
    }
}
