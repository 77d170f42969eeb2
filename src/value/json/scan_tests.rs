use super::{Json, Kind, MAX_DEPTH, scan};

#[test]
fn agrees_with_serde_on_every_text_one_edit_from_a_document() {
    let document = r#" {"a":[1,-0.5e+1,true,null,{}],"b\n\u00e9":"é\"\\","":[[],false]} "#;
    let letters: Vec<char> = document.chars().collect();
    let mut accepted = 0;
    let mut refused = 0;
    for at in 0..letters.len() {
        for new in [
            "", ",", ":", "\"", "\\", "{", "}", "[", "]", "0", "-", ".", "e", "u", " ", "\n", "\u{1}",
            "\u{a0}",
        ] {
            for dropped in [0, 1] {
                let text =
                    String::from_iter(&letters[..at]) + new + &String::from_iter(&letters[at + dropped..]);
                let (ours, theirs) =
                    (Json::parse(&text), serde_json::from_str::<serde_json::Value>(&text).ok());
                let read = ours.ok().map(|json| serde_json::from_str(&json.root().compact()).unwrap());
                assert_eq!(read, theirs, "{text}");
                *if theirs.is_some() { &mut accepted } else { &mut refused } += 1;
            }
        }
    }
    assert!(accepted > 200 && refused > 200);
}

#[test]
fn a_quote_or_escape_is_seen_at_every_offset_of_a_long_string() {
    for length in 0..70 {
        let lead = "x".repeat(length);
        let list = Json::parse(&format!(r#"["{lead}","{lead}\"é","{lead}é"]"#)).unwrap();
        let items: Vec<_> = list
            .root()
            .items()
            .map(|item| (item.as_str().unwrap().into_owned(), item.as_plain().is_some()))
            .collect();
        assert_eq!(items, [(lead.clone(), true), (format!("{lead}\"é"), false), (format!("{lead}é"), false)]);
        assert_eq!(Json::parse(&format!("\"{lead}\t{lead}\"")).unwrap_err().offset as usize, length + 1);
    }
}

#[test]
fn spellings_and_key_order_are_kept_and_the_last_repeated_key_counts() {
    let json = Json::parse(r#"{ "b": 1.50, "a": 9007199254740993, "\u0062": 1E2 }"#).unwrap();
    assert_eq!(json.root().members().map(|(key, _)| key).collect::<Vec<_>>(), ["b", "a", "b"]);
    assert_eq!(json.root().get("b").unwrap().source(), "1E2");
    assert_eq!(json.root().canonical(), r#"{"a":9007199254740993,"b":100}"#);
}

#[test]
fn half_a_surrogate_pair_is_the_replacement_character() {
    let json = Json::parse(r#""\ud83d\ude00 \ud83d\u0041 \ude00""#).unwrap();
    assert_eq!(json.root().as_str().unwrap(), "😀 \u{fffd}A \u{fffd}");
}

#[test]
fn depth_and_exponents_are_limits_and_not_syntax() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(Json::parse(&nested(MAX_DEPTH)).is_ok());
    assert!(Json::parse(&nested(MAX_DEPTH + 1)).unwrap_err().is_limit());
    assert!(Json::parse(&format!("1e{}", "9".repeat(19))).unwrap_err().is_limit());
    assert!(!Json::parse("[1,]").unwrap_err().is_limit());
}

#[test]
fn nodes_left_from_a_longer_text_are_not_read() {
    let mut nodes = Vec::new();
    scan(r#"{"a":[1,2,3],"b":4}"#, &mut nodes).unwrap();
    let short = scan(r#"{"a":[]}"#, &mut nodes).unwrap();
    assert!(short.get("b").is_none());
    assert_eq!(short.get("a").map(|a| (a.kind(), a.items().count())), Some((Kind::List, 0)));
}
