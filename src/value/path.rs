//! Names an argument: a top-level key taken whole, or else a path such as `legs[*].from`.

use crate::value::json::{Json, Value, quote_into};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Key(Box<str>),
    Index(usize),
    Each,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    written: Box<str>,
    /// Empty when the text has no path syntax, and so can only name a top-level key.
    steps: Box<[Step]>,
}

const ITEM: &str = "$item";

/// A callback for each value that a path finds. It gets `None` where the path finds nothing.
pub type Visit<'v, 'a> = &'v mut dyn FnMut(Option<Value<'a>>) -> bool;

impl Path {
    pub fn parse(written: &str) -> Self {
        let steps = parse_steps(written).filter(|steps| steps.len() > 1).unwrap_or_default();
        Self { written: written.into(), steps: steps.into() }
    }

    pub fn as_str(&self) -> &str {
        &self.written
    }

    /// The steps followed when no top-level key has the whole text as its name.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Whether the path has `[*]`, and so can find several values.
    pub fn has_wildcard(&self) -> bool {
        self.steps.contains(&Step::Each)
    }

    /// The part of an HTTP request that the path starts at, if it is spelled so, and the text after that.
    pub fn request_part(&self) -> Option<(&'static str, &str)> {
        ["$path", "$query", "$body", "$headers", "$cookies"].into_iter().find_map(|part| {
            let rest = self.written.strip_prefix(part)?;
            (rest.is_empty() || rest.starts_with(['.', '['])).then_some((part, rest))
        })
    }

    /// The steps after `$item`, for a path that starts with it. Only inside `some` and `every` does that mean the item.
    pub fn after_item(&self) -> Option<&[Step]> {
        match self.steps.split_first() {
            Some((Step::Key(first), rest)) if **first == *ITEM => Some(rest),
            _ => (*self.written == *ITEM).then_some(&[]),
        }
    }

    /// Whether `visit` holds for anything that the path finds in `root`.
    pub fn any<'a>(&self, root: Value<'a>, visit: Visit<'_, 'a>) -> bool {
        match root.get(&self.written) {
            None if !self.steps.is_empty() => follow(&self.steps, root, visit),
            whole => visit(whole),
        }
    }
}

/// Whether `visit` holds for anything that `steps` lead to from `value`.
pub fn follow<'a>(steps: &[Step], value: Value<'a>, visit: Visit<'_, 'a>) -> bool {
    let Some((step, rest)) = steps.split_first() else {
        return visit(Some(value));
    };
    let next = match step {
        Step::Key(key) => value.get(key),
        Step::Index(index) => value.items().nth(*index),
        Step::Each if value.items().next().is_none() => None,
        Step::Each => return value.items().any(|item| follow(rest, item, visit)),
    };
    match next {
        Some(next) => follow(rest, next, visit),
        None => visit(None),
    }
}

/// The steps as a path spells them, such as `legs[0].from` or `meta["x.y"]`.
pub fn spell(steps: &[Step]) -> String {
    let mut path = String::new();
    for step in steps {
        push_step(&mut path, step);
    }
    path
}

/// The whole path of what `inner` names in the list item at `item`.
pub fn path_in_item(item: &str, inner: &str) -> String {
    match inner.strip_prefix(ITEM).filter(|rest| rest.is_empty() || rest.starts_with(['.', '['])) {
        Some(rest) => format!("{item}{rest}"),
        None if inner.is_empty() => item.to_owned(),
        None => format!("{item}.{inner}"),
    }
}

/// Every name in a path, however it is spelled: `a`, `b` and `c` for `a[b].c`. List positions are no names.
pub fn names_in(path: &str) -> Vec<&str> {
    let is_name = |part: &&str| !part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'*');
    path.split(['.', '[', ']', '"']).filter(is_name).collect()
}

/// Appends a step as a path spells it.
pub fn push_step(path: &mut String, step: &Step) {
    match step {
        Step::Key(key) if path.is_empty() => path.push_str(key),
        Step::Key(key) if key.is_empty() || key.contains(['.', '[', ']']) => {
            path.push('[');
            quote_into(path, key);
            path.push(']');
        }
        Step::Key(key) => path.extend([".", key]),
        Step::Index(index) => path.push_str(&format!("[{index}]")),
        Step::Each => path.push_str("[*]"),
    }
}

fn parse_steps(written: &str) -> Option<Vec<Step>> {
    let (first, mut rest) = key(written)?;
    let mut steps = vec![first];
    while !rest.is_empty() {
        let (step, after) = match rest.strip_prefix('.') {
            Some(after_dot) => key(after_dot)?,
            None => bracket(rest.strip_prefix('[')?)?,
        };
        steps.push(step);
        rest = after;
    }
    Some(steps)
}

fn key(text: &str) -> Option<(Step, &str)> {
    let (key, rest) = text.split_at_checked(text.find(['.', '[', ']']).unwrap_or(text.len()))?;
    (!key.is_empty()).then(|| (Step::Key(key.into()), rest))
}

fn bracket(text: &str) -> Option<(Step, &str)> {
    if text.starts_with('"') {
        let (quoted, rest) = text.split_at_checked(closing_quote(text)? + 1)?;
        let key = Json::parse(quoted).ok()?.root().as_str()?.into();
        return Some((Step::Key(key), rest.strip_prefix(']')?));
    }
    match text.split_once(']')? {
        ("*", rest) => Some((Step::Each, rest)),
        (digits, rest) if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            Some((Step::Index(digits.parse().unwrap_or(usize::MAX)), rest))
        }
        _ => None,
    }
}

fn closing_quote(text: &str) -> Option<usize> {
    let mut escaped = true;
    text.bytes().position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::json;

    fn found(path: &str, root: &str) -> Vec<Option<String>> {
        let mut found = Vec::new();
        Path::parse(path).any(json(root).root(), &mut |value| {
            found.push(value.map(Value::compact));
            false
        });
        found
    }

    #[test]
    fn a_key_with_the_whole_text_wins_over_the_path() {
        assert_eq!(found("a.b", r#"{"a":{"b":1},"a.b":2}"#), [Some("2".to_owned())]);
    }

    #[test]
    fn a_wildcard_reports_each_item_that_lacks_the_rest_and_an_empty_list_once() {
        assert_eq!(found("a[*].b", r#"{"a":[{"b":1},{}]}"#), [Some("1".to_owned()), None]);
        assert_eq!(found("a[*]", r#"{"a":[]}"#), [None]);
    }

    #[test]
    fn steps_are_spelled_so_that_they_read_back() {
        let steps = [
            Step::Key("a".into()),
            Step::Key("x.\"]".into()),
            Step::Key("".into()),
            Step::Index(2),
            Step::Each,
        ];
        assert_eq!(Path::parse(&spell(&steps)).steps(), steps);
    }

    #[test]
    fn text_that_is_no_path_can_only_be_a_key() {
        for text in ["a", "a..b", "a[", "a[-1]", "a[b]", "[0]"] {
            assert_eq!(Path::parse(text).steps(), [], "{text}");
        }
    }
}
