//! Reads a recording's file. docs/models.md describes the format.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use toolmock::format::MAX_SET_BYTES;
use toolmock::value::json::{Json, Kind, MAX_DEPTH, Value, push_segment, segments_of};
use toolmock::value::wording::quoted;

use super::node::{Data, Member, Node};
use super::replace::swapped;
use super::turn::Turn;

/// The first key of a file. Its value is the version of the format.
pub(super) const FORMAT_KEY: &str = "toolmockModel";

/// The format's own keys, after their `$`. A key of a request or an answer that looks like one gets another `$`.
const OWN_KEYS: [&str; 12] =
    ["same", "like", "keep", "with", "without", "first", "then", "lines", "number", "text", "pieces", "next"];

pub(super) type Turns = IndexMap<u32, Turn>;

/// What is wrong with the file, as a clause.
type Read<T> = Result<T, String>;

pub(super) fn looks_like_own_key(name: &str) -> bool {
    name.starts_with('$') && OWN_KEYS.contains(&name.trim_start_matches('$'))
}

pub(super) fn read_file(text: &str) -> Read<Turns> {
    let text = text.trim_start_matches('\u{feff}');
    if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
        return Err(format!("it has a merge conflict at line {}", index + 1));
    }
    let json = Json::parse(text)
        .map_err(|syntax| format!("it is not JSON: {}", syntax.cause_with_position(text)))?;
    let version = json.root().get(FORMAT_KEY).ok_or("it is no recording of a model")?;
    if version.source() != "1" {
        return Err("it was written in a format that this release of toolmock does not know".to_owned());
    }
    // New turns are written at the end of the file, so the list of turns must end it.
    let (_, listed) = (json.root().members().last())
        .filter(|(name, listed)| name == "turns" && listed.kind() == Kind::List)
        .ok_or(r#"it does not end in a list of "turns""#)?;
    let mut turns = Turns::new();
    for (index, written) in listed.items().enumerate() {
        let turn = read_turn(written, &turns).map_err(|cause| format!("turns[{index}] {cause}"))?;
        turns.insert(turn.number, turn);
    }
    Ok(turns)
}

pub(super) fn read_turn(written: Value<'_>, earlier: &Turns) -> Read<Turn> {
    let number = count_in(field(written, "turn")?)?;
    let number = u32::try_from(number).map_err(|_| "has too large a number")?;
    if earlier.contains_key(&number) {
        return Err(format!("is a second turn with the number {number}"));
    }
    let mut reader =
        Reader { earlier, number, body: None, pointer: String::new(), answer_parts: FxHashMap::default() };
    let body = reader.value(field(written, "body")?, None)?;
    reader.body = Some(body.clone());
    reader.pointer = format!("{number}/answer");
    Ok(Turn {
        number,
        recorded_at: text_in(field(written, "recordedAt")?)?,
        run: written.get("run").map_or(Ok(String::new()), text_in)?,
        line: Node::text(&text_in(field(written, "request")?)?),
        body,
        answer: reader.value(field(written, "answer")?, None)?,
    })
}

fn field<'a>(object: Value<'a>, name: &str) -> Read<Value<'a>> {
    object.get(name).ok_or_else(|| format!("lacks {}", quoted(name)))
}

fn text_in(value: Value<'_>) -> Read<String> {
    value.as_str().map(String::from).ok_or_else(|| format!("has {} in place of text", value.type_name()))
}

fn count_in(value: Value<'_>) -> Read<usize> {
    value.source().parse().map_err(|_| format!("has {} in place of a count", value.type_name()))
}

struct Reader<'a> {
    earlier: &'a Turns,
    number: u32,
    /// This turn's body, once it is read.
    body: Option<Node>,
    /// Where the value that is being read stands.
    pointer: String,
    /// What has been read of this turn's answer. Its later values may refer to these.
    answer_parts: FxHashMap<String, Node>,
}

impl Reader<'_> {
    /// `base` is the value in the same place of the object that `$like` names.
    fn value(&mut self, written: Value<'_>, base: Option<&Node>) -> Read<Node> {
        let node = match written.kind() {
            Kind::List => self.list(written, base)?,
            Kind::Object => self.object(written, base)?,
            _ => written.into(),
        };
        // References could make a small file stand for a value without bounds.
        if node.size() > MAX_SET_BYTES || node.depth() > MAX_DEPTH {
            return Err("has a value that is too large, or nests too deeply".to_owned());
        }
        if self.body.is_some() && node.size() > 16 {
            self.answer_parts.insert(self.pointer.clone(), node.clone());
        }
        Ok(node)
    }

    fn below(&mut self, segment: &str, written: Value<'_>, base: Option<&Node>) -> Read<Node> {
        let length = self.pointer.len();
        push_segment(&mut self.pointer, segment);
        let node = self.value(written, base);
        self.pointer.truncate(length);
        node
    }

    fn list(&mut self, written: Value<'_>, base: Option<&Node>) -> Read<Node> {
        let mut items = Vec::new();
        for item in written.items() {
            if let Some(count) = item.get("$first") {
                let count = count_in(count)?;
                let kept = base.and_then(|base| base.items().get(..count));
                items.extend_from_slice(kept.ok_or("keeps more items than the earlier list has")?);
            } else {
                items.push(self.below(&items.len().to_string(), item, None)?);
            }
        }
        Ok(Data::List(items).into())
    }

    fn object(&mut self, written: Value<'_>, base: Option<&Node>) -> Read<Node> {
        let Some((name, value)) = written.members().find(|(name, _)| is_leading_key(name)) else {
            return self.members(written, None);
        };
        Ok(match &*name {
            "$same" => self.resolve(value)?,
            "$keep" => self.members(written, Some(base.ok_or("keeps the members of nothing")?))?,
            "$like" => {
                let swaps = written.get("$with").into_iter().flat_map(Value::members);
                let swaps: Vec<_> =
                    swaps.map(|(old, new)| Ok((old.into(), text_in(new)?))).collect::<Read<_>>()?;
                self.members(written, Some(&swapped(&self.resolve(value)?, &swaps)))?
            }
            "$first" => {
                let earlier = base.and_then(Node::as_text).ok_or("keeps the start of no text")?;
                let kept = earlier.get(..count_in(value)?).ok_or("keeps more text than there is")?;
                Node::text(&[kept, &self.value(field(written, "$then")?, None)?.to_body()].concat())
            }
            "$lines" => Node::text(&value.items().map(text_in).collect::<Read<Vec<_>>>()?.join("\n")),
            "$number" => Data::Number(text_in(value)?.into()).into(),
            "$text" => {
                let lengths = text_in(field(written, "$pieces")?)?;
                let pieces = lengths.split(' ').map(str::parse).collect::<Result<_, _>>();
                let pieces = pieces.map_err(|_| r#"has "$pieces" that are no lengths"#)?;
                Data::Streamed { text: self.below("$text", value, None)?, pieces }.into()
            }
            _ if value.is_string("position") => Data::Position.into(),
            _ => Data::Next(count_in(value)?).into(),
        })
    }

    fn members(&mut self, written: Value<'_>, base: Option<&Node>) -> Read<Node> {
        let mut members: Vec<Member> = base.map_or(vec![], |base| base.members().to_vec());
        for dropped in written.get("$without").into_iter().flat_map(Value::items) {
            members.retain(|(name, _)| !dropped.is_string(name));
        }
        let inherited = members.len();
        for (key, value) in written.members() {
            let name = if looks_like_own_key(&key) { key.get(1..).unwrap_or_default() } else { &key };
            if looks_like_own_key(&key) && !name.starts_with('$') {
                continue;
            }
            let node = self.below(name, value, base.and_then(|base| base.get(name)))?;
            match members.iter_mut().take(inherited).find(|(other, _)| &**other == name) {
                Some((_, old)) => *old = node,
                None => members.push((name.into(), node)),
            }
        }
        Ok(Data::Object(members).into())
    }

    /// A reference is a turn's number and a JSON Pointer into that turn, such as `3/body/tools/0`.
    fn resolve(&self, reference: Value<'_>) -> Read<Node> {
        let reference = text_in(reference)?;
        let found = self.answer_parts.get(&reference).or_else(|| {
            let (number, rest) = reference.split_at(reference.find('/')?);
            let number: u32 = number.parse().ok()?;
            let mut segments = segments_of(rest);
            let root = match (segments.next()?.as_str(), self.earlier.get(&number)) {
                ("body", _) if number == self.number => self.body.as_ref()?,
                ("body", Some(turn)) => &turn.body,
                ("answer", Some(turn)) => &turn.answer,
                _ => return None,
            };
            segments.try_fold(root, |node, segment| match node.data() {
                Data::List(items) => items.get(segment.parse::<usize>().ok()?),
                Data::Streamed { text, .. } => Some(text),
                _ => node.get(&segment),
            })
        });
        found
            .cloned()
            .ok_or_else(|| format!("refers to {}, which the file does not have", quoted(&reference)))
    }
}

/// Whether an object with this key stands for some other value.
fn is_leading_key(name: &str) -> bool {
    matches!(name, "$same" | "$like" | "$keep" | "$first" | "$lines" | "$number" | "$text" | "$next")
}
