//! Calls: of the code's own functions and classes, and of library functions that only work out a value.

use std::rc::Rc;

use super::{
    Language, MOST_DEPTH, Scan, Site,
    cursor::Cursor,
    definitions::skip_type_arguments,
    library::Does,
    names::dirname,
    syntax::Keyword,
    tokens::Kind,
    value::{Arguments, FrameId, Function, MOST_ITEMS, Value, few, join_paths, row},
};
use crate::paths;

const CONSTRUCTORS: [&str; 6] = ["__init__", "constructor", "initialize", "__construct", "setUp", "setup_method"];
const SELVES: [&str; 4] = ["self", "cls", "this", "$this"];

impl Scan<'_> {
    /// Calls `callee` if arguments follow, or if the language needs none.
    pub(super) fn call_if_any(
        &mut self,
        cursor: &mut Cursor,
        callee: &Value,
        receiver: Option<Value>,
    ) -> Option<Value> {
        let site = cursor.site("");
        let is_callable = matches!(callee, Value::Call(..) | Value::Function(_));
        if is_callable {
            skip_type_arguments(cursor);
        }
        let is_bare = self.syntax().calls_without_parentheses && is_callable && cursor.previous() == Kind::Name;
        let mut arguments = Arguments::default();
        match cursor.kind() {
            Kind::Open(b'(') => arguments = self.arguments(cursor.enter()),
            // A backtick, or a tagged template.
            Kind::Text { .. } | Kind::Open(b'"') if !is_bare && matches!(callee, Value::Call(Does::Run, _)) => {
                let start = cursor.at;
                cursor.skip();
                arguments = self.arguments(Cursor::new(cursor.unit, cursor.since(start), cursor.frame));
            }
            Kind::Name | Kind::Text { .. } | Kind::Open(b'"') | Kind::Keyword(Keyword::Variable) if is_bare => {
                self.argument(cursor, &mut arguments);
                while cursor.eat(Kind::Comma) {
                    cursor.eat(Kind::Newline);
                    self.argument(cursor, &mut arguments);
                }
            }
            _ if self.is(Language::Ruby) && matches!(callee, Value::Call(Does::Connect | Does::Service, _)) => {}
            _ if is_bare && (receiver.is_some() || matches!(callee, Value::Function(_))) => {}
            _ => return None,
        }
        // In TypeScript, `fetch(url: string)` declares a signature.
        if self.is(Language::JavaScript) && !arguments.named.is_empty() {
            return Some(Value::Unknown);
        }
        arguments.positional.splice(0..0, receiver.filter(|_| is_callable));
        let result = self.call(callee, &arguments, &site);
        // A bare call that gave a function back has moved nowhere, and must not be taken for another call.
        Some(if matches!(result, Value::Call(..) | Value::Function(_)) && is_bare { Value::Unknown } else { result })
    }

    fn call(&mut self, callee: &Value, arguments: &Arguments, site: &Site) -> Value {
        let result = match callee {
            Value::Function(function) => return self.invoke(function, arguments),
            Value::Object(class) => {
                self.construct(*class, arguments);
                callee.clone()
            }
            Value::Call(does, name) => self.library_call(*does, arguments, &Site { name, ..*site }),
            Value::Library(name) => match self.library.member(name, "") {
                Some(does) => self.library_call(does, arguments, &Site { name, ..*site }),
                None => callee.clone(),
            },
            _ => callee.clone(),
        };
        match callee {
            Value::Call(Does::Mock | Does::Same, _) => {}
            Value::Call(Does::Each, _) => self.call_for_each(arguments, site),
            Value::Call(Does::Then, _) => self.call_back(arguments, arguments.at(0)),
            _ => self.call_back(arguments, Value::Unknown),
        }
        result
    }

    fn call_for_each(&mut self, arguments: &Arguments, site: &Site) {
        let items = arguments.positional.iter().find(|value| matches!(value, Value::List(_) | Value::Text(_)));
        let item = items.map_or(Value::Unknown, |items| items.element().or(items.clone()));
        if let Some(Value::Call(does, name)) = arguments.values().find(|value| matches!(value, Value::Call(..))) {
            self.library_call(*does, &Arguments::of(vec![item.clone()]), &Site { name, ..*site });
        }
        self.call_back(arguments, item);
    }

    /// A class and its instances share one frame.
    pub(super) fn construct(&mut self, class: FrameId, arguments: &Arguments) {
        if let Some(Value::Function(constructor)) = CONSTRUCTORS.iter().find_map(|name| self.own(class, name)) {
            self.invoke(&constructor, arguments);
        }
    }

    /// A function that is handed to code which is not read may be called by it.
    fn call_back(&mut self, arguments: &Arguments, item: Value) {
        for value in arguments.values() {
            if let Value::Function(callback) = value {
                // It may have been walked with other values round it.
                self.walk(callback, &Arguments::of(vec![item.clone()]), true);
            }
        }
    }

    pub(super) fn invoke(&mut self, function: &Rc<Function>, arguments: &Arguments) -> Value {
        self.walk(function, arguments, arguments.values().any(Value::is_known))
    }

    /// A function is always walked the first time, and again while the budget lasts if it `may_differ`.
    fn walk(&mut self, function: &Rc<Function>, arguments: &Arguments, may_differ: bool) -> Value {
        let key = (Rc::as_ptr(&function.unit), function.body.start);
        if self.depth > MOST_DEPTH / 2 {
            return Value::Unknown;
        }
        match self.results.get(&key).cloned() {
            Some(earlier) if !may_differ => return earlier,
            Some(_) => match self.repeat_budget.checked_sub(function.body.len() + function.parameters.len() + 8) {
                Some(left) => self.repeat_budget = left,
                None => return Value::Unknown,
            },
            None => drop(self.results.insert(key, Value::Unknown)),
        }
        let frame = self.new_frame(Some(function.outer));
        self.bind_parameters(function, arguments, frame);
        let is_imported = usize::from(function.unit.origin.level > 0);
        self.imported_calls += is_imported;
        let callers = std::mem::take(&mut self.returned);
        let mut body = Cursor::new(&function.unit, function.body.clone(), frame);
        let is_one_expression = matches!(body.previous(), Kind::Arrow | Kind::Colon);
        if is_one_expression {
            self.returned = self.expression(&mut body);
        }
        self.statements(body);
        self.imported_calls -= is_imported;
        let result = std::mem::replace(&mut self.returned, callers);
        if !may_differ {
            self.results.insert(key, result.clone());
        }
        result
    }

    fn bind_parameters(&mut self, function: &Function, arguments: &Arguments, frame: FrameId) {
        if let Some(class) = function.class {
            for name in SELVES {
                self.define(frame, name, Value::Object(class));
            }
        }
        if self.syntax().dot_joins {
            self.define(frame, "@_", Value::list(arguments.words_from(0)));
        }
        let mut cursor = Cursor::new(&function.unit, function.parameters.clone(), frame);
        if function.class.is_some() && SELVES.contains(&cursor.word()) {
            cursor.at += 2;
        }
        for index in 0.. {
            if cursor.is_done() {
                break;
            }
            let is_rest = cursor.eat_word("*") || cursor.eat_word("...");
            cursor.eat_word("*");
            // Modifiers, and PHP's types.
            while cursor.kind() == Kind::Name && cursor.kind_at(1) == Kind::Name {
                cursor.at += 1;
            }
            let mut pattern = cursor.clone();
            let named = arguments.named.iter().take(MOST_ITEMS).find(|(name, _)| name == pattern.word());
            let mut value = named.map(|(_, value)| value).or(arguments.positional.get(index)).cloned();
            cursor.skip_to(&[Kind::Comma, Kind::Assign]);
            if cursor.eat(Kind::Assign) {
                let default = self.expression(&mut cursor);
                value.get_or_insert(default);
                cursor.skip_to(&[Kind::Comma]);
            }
            cursor.at += 1;
            let value = if is_rest && value.is_some() { Some(Value::list(arguments.words_from(index))) } else { value };
            self.bind(&mut pattern, &value.unwrap_or_default());
        }
    }

    fn library_call(&mut self, does: Does, arguments: &Arguments, site: &Site) -> Value {
        if !self.mocked.is_empty() && site.name.split('.').any(|part| self.mocked.contains(part)) {
            return Value::Unknown;
        }
        let (first, second) = (arguments.at(0), arguments.at(1));
        match does {
            Does::Same => first,
            Does::Argument(index) => arguments.at(index.into()),
            Does::Decode => Value::Decoded,
            Does::Join | Does::Resolve => {
                let join = |head: &str, tail: &str| join_paths(head, tail, does == Does::Resolve);
                let parts = arguments.positional.iter().take(MOST_ITEMS);
                parts.fold(Value::text(""), |path, part| path.combine(part, &join))
            }
            Does::Url if arguments.positional.len() < 2 || first.first_text().contains("://") => first,
            Does::Url if second.first_text().contains("://") => second,
            Does::Url => second.map(&dirname).combine(&first, &|dir, path| join_paths(dir, path, true)),
            Does::Dirname => first.map(&dirname),
            Does::ExpandHome if second.is_known() => second.combine(&first, &|dir, path| join_paths(dir, path, true)),
            Does::ExpandHome => first.combine(&self.home, &expand_home),
            Does::Format => first.format(&arguments.words_from(1)),
            Does::Split if second.first_text() == " " || arguments.positional.len() == 1 => {
                Value::list(first.first_text().split_whitespace().take(MOST_ITEMS).map(String::from).collect())
            }
            Does::Glue => match (&first, &second) {
                (Value::List(items), glue) | (glue, Value::List(items)) if glue.size() <= 64 => {
                    glue.map(&|glue| items.borrow().join(glue))
                }
                _ => Value::Unknown,
            },
            Does::Slice if arguments.positional.len() == 2 && matches!(first, Value::List(_)) => {
                let start = second.first_text().parse().ok();
                start.map_or(Value::Unknown, |start| Value::list(first.items().into_iter().skip(start).collect()))
            }
            Does::Count if matches!(first, Value::List(_)) => {
                Value::list(first.items().iter().map(|item| row(&["1".into(), item.clone()])).collect())
            }
            Does::Count => Value::list(vec!["1".into()]),
            Does::Zip => {
                Value::list(first.items().into_iter().zip(second.items()).map(|(a, b)| row(&[a, b])).collect())
            }
            Does::Entries => self.member(&first, "items", &Cursor::new(site.unit, 0..0, site.frame)),
            Does::Append => {
                if let Value::List(items) = &first {
                    items.replace(few(arguments.words_from(0), MOST_ITEMS));
                }
                Value::Unknown
            }
            Does::Member if !matches!(first, Value::Text(_) | Value::List(_)) => {
                self.member(&first, second.first_text(), &Cursor::new(site.unit, 0..0, site.frame))
            }
            Does::Variable => self.variable(first.first_text()).or(second),
            Does::Client if self.option(arguments, "app transport").is_none() => Value::Library(site.name.into()),
            Does::Mock => {
                for target in [&first, &second].into_iter().filter_map(Value::exact_text) {
                    let name = target.rsplit(['.', ':']).next().unwrap_or(target);
                    self.network_is_faked |= matches!(name, "send" | "request");
                    self.mocked.insert(paths::name(name).into());
                }
                Value::Unknown
            }
            _ => self.deed(does, arguments, site).unwrap_or_default(),
        }
    }

    /// The first of these keyword arguments, or of these entries of a map among the arguments.
    pub(super) fn option(&self, arguments: &Arguments, names: &str) -> Option<Value> {
        names.split(' ').find_map(|name| {
            let named = arguments.named.iter().find(|(given, _)| given == name).map(|(_, value)| value.clone());
            named.or_else(|| {
                arguments.positional.iter().find_map(|value| match value {
                    Value::Object(map) => self.own(*map, name),
                    _ => None,
                })
            })
        })
    }
}

fn expand_home(path: &str, home: &str) -> String {
    let rest = ["~", "$HOME", "${HOME}"].iter().find_map(|spelling| path.strip_prefix(spelling));
    match rest.filter(|rest| rest.is_empty() || rest.starts_with('/')) {
        Some(rest) => [home, rest].concat(),
        None => path.into(),
    }
}
