//! Learns the cases of a tool that takes a row's key: the `find`, its guards, and the refusals.

use indexmap::{IndexMap, IndexSet};
use toolmock::value::json::Tree;

use super::evidence::Evidence;
use super::example::{Example, Examples};
use super::history::Known;
use super::json::{Inspect, Members, add_scalars, have_same_text, literal, object, parse, placeholder};
use super::keys::KeyShape;
use super::names::{deletes, has_noun, has_word, identifies, is_state};
use super::reach::{changed, unknown};
use super::rule::{
    Argument, Reason, Rule, any_of, arguments, compared, field_is_missing, not, one_of, together_or_apart,
    too_few,
};
use super::tables::Table;
use super::template::{add_row, response, sources_of};

/// The hidden field of a row that only a list showed, and only in part.
pub const PARTIAL: &str = "_partial";

/// A tool that takes a key, with its table.
#[derive(Clone, Copy)]
pub struct Keyed<'a> {
    pub table: &'a Table,
    pub key_arg: &'a str,
    pub evidence: &'a Evidence,
}

/// The conditions of a `when` and of a `where`.
#[derive(Default)]
pub struct Conditions {
    pub on_arguments: Vec<Tree>,
    pub on_row: Vec<Tree>,
}

impl<'a> Keyed<'a> {
    pub fn before(self, example: &Example<'_>) -> Option<&'a Tree> {
        self.evidence.facts(example).before.row()
    }

    /// The `find` of the call's row, unless a write that no rule explains may have changed it.
    pub fn find(self, mut on_row: Vec<Tree>) -> Tree {
        let table = self.table;
        on_row.extend(table.partial.first().map(|_| field_is_missing(PARTIAL)));
        let marked = placeholder(&format!("$state.{} ?? []", changed(table)));
        on_row.push(not(compared("field", &table.key_field, "isOneOf", marked)));
        object([
            ("from", Tree::string(&table.name)),
            ("key", placeholder(self.key_arg)),
            ("where", Tree::List(on_row)),
        ])
    }

    /// Adds a condition for an argument that is neither the key nor stored. It may still have chosen the answer.
    pub fn account_for(
        self,
        argument: &Argument<'_>,
        examples: &Examples<'_>,
        conditions: &mut Conditions,
    ) -> Result<(), Reason> {
        let name = argument.name;
        let is_own = |field: &&String| {
            examples
                .iter()
                .all(|it| have_same_text(it.arg(name), self.before(it).and_then(|row| row.get(field))))
        };
        let is_write = examples.iter().any(|example| example.may_write());
        if let Some(field) = self.table.field_names().find(is_own).filter(|_| identifies(name)) {
            conditions.on_row.push(compared("field", field, "is", placeholder(name)));
        } else if is_write && argument.is_free_text() {
            conditions.on_arguments.push(argument.only_alike());
        } else if argument.values().len() == 1 || (argument.is_choice() && !identifies(name)) {
            conditions.on_arguments.push(argument.only_seen([]));
        } else {
            return Err(format!("nothing shows what it does with {name}"));
        }
        Ok(())
    }

    pub fn read_rules(self, all: &Examples<'_>) -> Result<Vec<Rule>, Reason> {
        let is_usable = |example: &&Example<'_>| {
            let shown = self.evidence.tables.shown(example).pop();
            shown.is_some_and(|(_, row)| Some(row) == self.before(example))
        };
        let examples: Vec<_> = all.iter().copied().filter(is_usable).collect();
        together_or_apart(
            &examples,
            |_| true,
            |examples| {
                if self.keys(examples).len() < 2 {
                    return Err(too_few());
                }
                let mut conditions = Conditions::default();
                for argument in arguments(examples).iter().filter(|argument| argument.name != self.key_arg) {
                    self.account_for(argument, examples, &mut conditions)?;
                }
                let respond = self.response(examples, |it| self.before(it));
                Ok(Rule::new(
                    format!("finds a row of {}", self.table.name),
                    examples,
                    conditions.on_arguments,
                )?
                .unless([unknown(self.table)])
                .with("find", self.find(conditions.on_row))
                .with("respond", respond.ok_or("its result has more than the row")?))
            },
        )
    }

    pub fn response<'r>(
        self,
        examples: &Examples<'_>,
        row: impl Fn(&Example<'_>) -> Option<&'r Tree>,
    ) -> Option<Tree> {
        let sources = |example: &&Example<'_>| {
            let mut sources = sources_of(example);
            row(example).inspect(|row| add_row(&mut sources, "$record", row));
            sources
        };
        response(examples, &examples.iter().map(sources).collect::<Vec<Members>>())
    }

    fn keys(self, examples: &Examples<'_>) -> IndexSet<&'a String> {
        examples.iter().filter_map(|example| self.evidence.facts(example).key.as_ref()).collect()
    }

    /// The fields that may decide whether a write is allowed: flags, states, and those that `assigned` names.
    pub fn state_fields(self, assigned: &IndexSet<String>) -> Vec<String> {
        let is_flag = |field: &str| {
            self.table.rows.values().any(
                |row| matches!(row.get(field), Some(Tree::Verbatim(it)) if it == "true" || it == "false"),
            )
        };
        let own = self.table.field_names().filter(|field| is_state(field) || is_flag(field));
        own.chain(assigned).cloned().collect::<IndexSet<_>>().into_iter().collect()
    }

    /// Conditions that hold for the states in which the examples found their rows.
    pub fn guards(self, fields: &[String], examples: &Examples<'_>) -> Vec<Tree> {
        self.guards_for(
            fields,
            &examples.iter().filter_map(|example| self.before(example)).collect::<Vec<_>>(),
        )
    }

    pub fn guards_for(self, fields: &[String], rows: &[&Tree]) -> Vec<Tree> {
        let guard = |field: &String| {
            let mut seen: IndexMap<String, Tree> = IndexMap::new();
            for row in rows {
                let value = row.get(field).cloned().unwrap_or_else(|| literal("null"));
                seen.insert(value.compact(), value);
            }
            let may_lack = seen.shift_remove("null").is_some();
            let has_both = seen.contains_key("true") && seen.contains_key("false");
            match (seen.is_empty(), one_of("field", field, seen.into_values().collect())) {
                _ if has_both => None,
                (true, _) => Some(field_is_missing(field)),
                (false, condition) if may_lack => Some(any_of(vec![field_is_missing(field), condition])),
                (false, condition) => Some(condition),
            }
        };
        fields.iter().filter_map(guard).collect()
    }

    /// A case for each state in which a write was refused, and never succeeded.
    pub fn state_refusals<'e>(self, fields: &[String], all: &Examples<'e>) -> Vec<Rule> {
        let value =
            |example: &Example<'_>, field: &String| Some(self.before(example)?.get(field).map(Tree::compact));
        let succeeded: IndexSet<_> = all
            .iter()
            .filter(|it| it.succeeded())
            .flat_map(|it| fields.iter().map(|field| (field, value(it, field))))
            .collect();
        let mut groups: IndexMap<Vec<_>, Vec<&Example<'_>>> = IndexMap::new();
        for example in all.iter().filter(|example| example.was_refused() && self.before(example).is_some()) {
            let state = fields.iter().map(|field| (field, value(example, field)));
            groups
                .entry(state.filter(|state| !succeeded.contains(state)).collect())
                .or_default()
                .push(example);
        }
        let rule = |(state, examples): (&Vec<(&String, _)>, &Vec<&Example<'_>>)| {
            let fields: Vec<String> = state.iter().map(|it| it.0.clone()).collect();
            let action = format!("refuses a row of {} by its {}", self.table.name, fields.first()?);
            let respond = self.refusal(examples, self.response(examples, |it| self.before(it))?)?;
            let when = self.refused_arguments(examples, all, true);
            let rule = Rule { least_calls: 1, ..Rule::new(action, &accepted_and(examples, all), when).ok()? };
            let find = self.find(self.guards(&fields, examples));
            Some(rule.unless([unknown(self.table)]).with("find", find).with("respond", respond))
        };
        groups.iter().filter_map(rule).collect()
    }

    /// The case for a key that has no row. Unless the table is whole, that is only known of a key that was deleted.
    pub fn not_found(self, all: &Examples<'_>) -> Option<Rule> {
        let table = self.table;
        let shape = self.key_shape();
        let refused = |known: Known| {
            let is_meant =
                move |it: &&Example<'_>| it.was_refused() && self.evidence.facts(it).before == known;
            all.iter().copied().filter(is_meant)
        };
        let has_shape = |it: &&Example<'_>| {
            shape.as_ref().zip(it.arg_text(self.key_arg)).is_some_and(|(shape, key)| shape.fits(&key))
        };
        let deleted: Vec<_> = refused(Known::Deleted).collect();
        let unseen: Vec<_> = refused(Known::Unseen).filter(has_shape).collect();
        let rule = |examples: &Examples<'_>, expect: &str| {
            let respond = self.refusal(examples, self.response(examples, |_| None)?)?;
            let mut when = self.refused_arguments(examples, all, false);
            if expect == "missing" {
                let says_deleted =
                    respond.get("status") == Some(&literal(410)) || has_noun(&respond.compact(), "deleted");
                let pattern = shape
                    .as_ref()
                    .filter(|_| table.is_whole && !(says_deleted && unseen.is_empty()))?
                    .pattern();
                when.push(compared("arg", self.key_arg, "matches", Tree::string(&pattern)));
            }
            let rule = Rule::new(
                format!("refuses a {expect} key of {}", table.name),
                &accepted_and(examples, all),
                when,
            )
            .ok()?;
            let find = object([
                ("from", Tree::string(&table.name)),
                ("key", placeholder(self.key_arg)),
                ("expect", Tree::string(expect)),
            ]);
            Some(
                Rule { least_calls: 1, ..rule }
                    .unless([unknown(table), changed(table)])
                    .with("find", find)
                    .with("respond", respond),
            )
        };
        rule(&[deleted.as_slice(), &unseen].concat(), "missing").or_else(|| rule(&deleted, "deleted"))
    }

    /// For a tool that was never given a key without a row: the refusal that two other tools of the table agree on.
    /// A delete or a `PUT` may well succeed on such a key, so those get none.
    pub fn borrowed_not_found(self, all: &Examples<'_>, rules: &[Rule]) -> Option<Rule> {
        let accepted: Vec<_> = all.iter().copied().filter(|example| example.succeeded()).collect();
        let call = accepted.first()?.call;
        if deletes(call)
            || call.route.as_ref().is_some_and(|it| it.starts_with("PUT "))
            || has_word(&call.tool, "put save set upsert")
        {
            return None;
        }
        let action = format!("refuses a missing key of {}", self.table.name);
        let own_key = ["{{", self.key_arg, "}}"].concat();
        let with_own_key = |rule: &Rule, part: &str| {
            parse(&rule.get(part)?.compact().replace(&*rule.get("find")?.get("key")?.text()?, &own_key))
        };
        let others: Vec<&Rule> = rules.iter().filter(|rule| rule.action == action).collect();
        let [first, _, ..] = others.as_slice() else { return None };
        let respond = with_own_key(first, "respond")?;
        if others.iter().any(|other| with_own_key(other, "respond").as_ref() != Some(&respond)) {
            return None;
        }
        let mut when = self.refused_arguments(&[], all, false);
        when.push(compared("arg", self.key_arg, "matches", Tree::string(&self.key_shape()?.pattern())));
        let rule = Rule { least_calls: 0, ..Rule::new(action, &accepted, when).ok()? };
        let find = with_own_key(first, "find")?;
        Some(
            rule.unless([unknown(self.table), changed(self.table)])
                .with("find", find)
                .with("respond", respond),
        )
    }

    fn key_shape(self) -> Option<KeyShape> {
        KeyShape::of(&self.table.keys.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// With only one key to go by, a number in the refusal may be about that row alone.
    fn refusal(self, examples: &Examples<'_>, respond: Tree) -> Option<Tree> {
        let mut scalars = Vec::new();
        respond.get("json").or(respond.get("text")).inspect(|body| add_scalars("", body, &mut scalars));
        let has_number = |(name, text): &(String, String)| {
            !has_noun(name, "code")
                && !is_state(name)
                && text.contains(|letter: char| letter.is_ascii_digit())
        };
        (self.keys(examples).len() > 1 || !scalars.iter().any(has_number)).then_some(respond)
    }

    /// A service may check the other arguments first, so they must be like those of calls that it accepted.
    fn refused_arguments(self, refused: &Examples<'_>, all: &Examples<'_>, keeps_choices: bool) -> Vec<Tree> {
        let known = accepted_and(refused, all);
        let is_other = |argument: &Argument<'_>| argument.name != self.key_arg;
        let mut when: Vec<Tree> =
            arguments(&known).into_iter().filter(is_other).map(|it| it.only_alike()).collect();
        // A state may allow one new state and not another.
        let choices =
            arguments(refused).into_iter().filter(|it| keeps_choices && is_other(it) && is_state(it.name));
        when.extend(choices.map(|argument| argument.only_seen([])));
        when
    }
}

/// The refused calls, and then the tool's calls that succeeded.
fn accepted_and<'e>(refused: &Examples<'e>, all: &Examples<'e>) -> Vec<&'e Example<'e>> {
    refused.iter().chain(all.iter().filter(|example| example.succeeded())).copied().collect()
}
