use super::secrets::mark_of;
use super::{ModelAnswer, ModelEvent, ModelLookup, ModelRequest, Recording, Varying};

fn request(body: &str) -> ModelRequest {
    ModelRequest {
        line: "POST https://model.example/chat".to_owned(),
        body: body.to_owned(),
        run: String::new(),
    }
}

fn stream_of(text: &str, cut: usize) -> ModelAnswer {
    let letters: Vec<char> = text.chars().collect();
    let data = letters.chunks(cut).map(|piece| format!(r#"{{"delta":"{}"}}"#, String::from_iter(piece)));
    let events = data.map(|data| ModelEvent { data, ..ModelEvent::default() }).collect();
    ModelAnswer { status: 200, events: Some(events), ..ModelAnswer::default() }
}

/// Records one turn, reads the file back, and gives the text of the stream that answers `sent`.
fn replay(recorded: &str, answer: &ModelAnswer, sent: &str, secrets: &[&str]) -> Option<String> {
    let vary = || vec![Varying::Date, Varying::Uuid];
    let mut recording = Recording::read(None, vary()).unwrap();
    let find_secrets = |_: &str| secrets.iter().map(|&secret| secret.to_owned()).collect();
    recording.add(&request(recorded), answer, "2027-01-01", &find_secrets).unwrap();
    let file = recording.text();
    assert!(secrets.iter().all(|secret| !file.contains(secret)), "{file}");
    match Recording::read(Some(&file), vary()).unwrap().find(&request(sent), &[]).unwrap() {
        ModelLookup::Found { answer, .. } => {
            Some(answer.events?.iter().map(|event| event.data.split('"').nth(3).unwrap()).collect())
        }
        ModelLookup::Missing { .. } => None,
    }
}

#[test]
fn stored_files_depend_on_the_checksum() {
    // FNV-1a of "foobar" is bf9cf968.
    assert_eq!(mark_of("foobar"), "REDACTED_46f4");
}

#[test]
fn a_value_is_replaced_wherever_a_stream_cuts_it() {
    for cut in 1..40 {
        let answer = stream_of("é 2027-01-01T10:00:00.5Z, so 2027-01-01. Use hunter2-x9.", cut);
        let replayed = replay(
            "At 2027-01-01T10:00:00.5Z with hunter2-x9",
            &answer,
            "At 2028-03-09T23:59Z with hunter2-x9",
            &["hunter2-x9"],
        );
        assert_eq!(replayed.as_deref(), Some("é 2028-03-09T23:59Z, so 2028-03-09. Use hunter2-x9."), "{cut}");
    }
}

#[test]
fn only_dates_are_freed_as_dates() {
    let answer = stream_of("ok", 1);
    for (recorded, sent, is_same) in [
        ("on 2027-01-01.", "on 2030-12-31 08:00:00+01:00.", true),
        ("log-2027-01-01.txt", "log-2027-01-02.txt", true),
        ("part 2027-13-01", "part 2027-14-01", false),
        ("part 12027-01-01", "part 12027-01-02", false),
        ("part 2027-01-011", "part 2027-01-021", false),
        ("2027-01-01", "123e4567-e89b-12d3-a456-426614174000", false),
        (r#"{"model":"m-2024-05-13"}"#, r#"{"model":"m-2024-08-06"}"#, false),
        (r#"{"2027-01-01":1,"b":2}"#, r#"{"b":2,"2027-01-02":1}"#, true),
        (r#"{"n":1}"#, r#"{"n":"1"}"#, false),
    ] {
        assert_eq!(replay(recorded, &answer, sent, &[]).is_some(), is_same, "{recorded} and {sent}");
    }
}

#[test]
fn a_changed_credential_is_another_request() {
    let answer = stream_of("ok", 1);
    let recorded = "a pass-one b pass-two";
    let secrets = ["pass-one", "pass-two"];
    assert!(replay(recorded, &answer, recorded, &secrets).is_some());
    for sent in ["a pass-onE b pass-two", "a pass-one b pass-two!", "a pass-two b pass-one", "a  b "] {
        assert!(replay(recorded, &answer, sent, &secrets).is_none(), "{sent}");
    }
}
