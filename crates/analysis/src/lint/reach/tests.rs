use toolmock::format::{Limits, MockCase};
use toolmock::read::{Reader, conditions};
use toolmock::value::json::Json;

use super::{Evaluator, Facts};

/// `when` has single quotes for double ones.
pub(super) fn case(when: &str) -> MockCase {
    let (json, mut reader) = (Json::parse(&when.replace('\'', "\"")).unwrap(), Reader::at("", Limits::MOST));
    let entries = conditions(&mut reader, json.root());
    assert_eq!(reader.diagnostics, [], "{when}");
    MockCase { when: entries.unwrap(), ..MockCase::default() }
}

fn with_facts(when: &str, ask: impl Fn(&Facts<'_>) -> bool) -> bool {
    let (case, mut nodes) = (case(when), Vec::new());
    ask(&Facts::of(&case, &Evaluator::new(&mut nodes).unwrap()))
}

const X_IS_1_OR_2: &str = "[{'anyOf':[{'arg':'x','op':'is','value':1},{'arg':'x','op':'is','value':2}]}]";

#[test]
fn a_wider_case_hides_a_narrower_one_and_not_the_other_way() {
    for (wide, narrow) in [
        ("{'x':{'gt':10}}", "{'x':{'between':[20,30]}}"),
        ("{'x':5}", "{'x':'5'}"),
        ("{'x':'a'}", "{'x':{'is':'a','matchCase':true}}"),
        ("{'x':{'contains':'ab'}}", "{'x':{'startsWith':'xABy'}}"),
        ("{'x':{'gte':'2027-01-01'}}", "{'x':{'gt':'2027-01-01','lt':'2027-02-01'}}"),
        ("{'x':{'ne':'2027-01-01'}}", "{'x':{'gt':'2027-01-01'}}"),
        ("{'x':{'lt':'2027-01-01T00:00'}}", "{'x':'2027-01-01T00:30+01:00'}"),
        ("{'x':{'lt':3}}", X_IS_1_OR_2),
        (X_IS_1_OR_2, "{'x':2}"),
        ("{'x':{'not':'a'}}", "{'x':'b'}"),
        ("{'x':{'not':{'gt':9}}}", "{'x':{'not':{'gt':5}}}"),
        ("{'x':{'some':{'k':{'gt':0}}}}", "{'x':{'some':{'k':1,'j':2}}}"),
        ("{'x':{'some':{'$item':1}}}", "{'x':{'every':{'$item':1}}}"),
    ] {
        assert!(with_facts(narrow, |facts| facts.are_covered_by(&case(wide))), "{wide} hides {narrow}");
        assert!(!with_facts(wide, |facts| facts.are_covered_by(&case(narrow))), "{narrow} hides {wide}");
    }
}

#[test]
fn a_case_that_only_seems_wider_hides_nothing() {
    for (earlier, later) in [
        // A zone can put an instant on another calendar date.
        ("{'x':{'gte':'2027-01-01'}}", "{'x':{'gte':'2027-01-01T00:00Z'}}"),
        // The list may hold both "a" and "b".
        ("{'x[*]':{'not':'a'}}", "{'x[*]':'b'}"),
        // `k` and `j` may be in different items.
        ("{'x':{'some':{'k':1,'j':2}}}", "{'x[*].k':1,'x[*].j':2}"),
        // Malformed arguments fail the first case, and reach the second.
        ("{'x':{'not':{'gt':1,'lt':0}}}", "{}"),
    ] {
        assert!(!with_facts(later, |facts| facts.are_covered_by(&case(earlier))), "{earlier} hides {later}");
    }
}

#[test]
fn contradictions_are_told_from_what_one_call_can_meet() {
    for (when, is_impossible) in [
        ("{'x':{'gt':1,'lt':2}}", false),
        ("{'x':{'gte':1,'lte':1,'ne':1}}", true),
        ("{'x':{'gt':'2027-01-01','lt':'2027-01-02'}}", true),
        ("{'x':{'gt':'2027-01-01T00:00','lt':'2027-01-02T00:00'}}", false),
        ("{'x':{'is':'ab','not':{'contains':'a'}}}", true),
        ("{'x':{'isMissing':true,'not':'a'}}", false),
        ("{'x':{'some':{'k':{'gt':2,'lt':1}}}}", true),
        ("{'x[*]':{'gt':2,'lt':1}}", false),
    ] {
        assert_eq!(with_facts(when, |facts| facts.contradiction().is_some()), is_impossible, "{when}");
    }
}
