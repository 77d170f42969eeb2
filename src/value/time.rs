//! Reads the time of a recording.

use chrono::{NaiveDate, NaiveTime};

/// Reads `2026-01-31`, alone or followed by a time such as `T09:30`, `T09:30:00.5Z` or `T09:30:00+01:00`.
/// Without a zone it is UTC.
pub(crate) fn seconds_since_1970(text: &str) -> Option<i64> {
    let (date, time) = text.split_once(['T', 't', ' ']).unwrap_or((text, "00:00"));
    let mut parts = date.splitn(3, '-');
    let year = digits(parts.next()?, 4, 9999)?;
    let (month, day) = (digits(parts.next()?, 2, 12)?, digits(parts.next()?, 2, 31)?);
    let midnight = NaiveDate::from_ymd_opt(year as i32, month as u32, day as u32)?.and_time(NaiveTime::MIN);

    let (clock, zone) = time.split_at_checked(time.find(['Z', 'z', '+', '-']).unwrap_or(time.len()))?;
    let (clock, fraction) = clock.split_once('.').unwrap_or((clock, "0"));
    (!fraction.is_empty() && fraction.bytes().all(|byte| byte.is_ascii_digit())).then_some(())?;
    let offset = match zone.split_at_checked(1) {
        None | Some(("Z" | "z", "")) => 0,
        Some(("+", zone)) => seconds_of_day(zone)?,
        Some(("-", zone)) => -seconds_of_day(zone)?,
        Some(_) => return None,
    };
    Some(midnight.and_utc().timestamp() + seconds_of_day(clock)? - offset)
}

fn digits(text: &str, length: usize, most: i64) -> Option<i64> {
    (text.len() == length && text.bytes().all(|byte| byte.is_ascii_digit())).then_some(())?;
    text.parse().ok().filter(|&number| number <= most)
}

/// `09`, `09:30` or `09:30:00`, with or without the colons.
fn seconds_of_day(clock: &str) -> Option<i64> {
    let padded = format!("{:0<6}", clock.replace(':', ""));
    matches!(clock.replace(':', "").len(), 2 | 4 | 6).then_some(())?;
    let part = |at: usize, most| digits(padded.get(at..at + 2)?, 2, most);
    Some(part(0, 23)? * 3600 + part(2, 59)? * 60 + part(4, 60)?)
}

#[cfg(test)]
mod tests {
    use super::seconds_since_1970;

    #[test]
    fn reads_iso_times() {
        assert_eq!(seconds_since_1970("1970-01-01"), Some(0));
        assert_eq!(seconds_since_1970("2024-02-29T12:00:00.250Z"), Some(1_709_208_000));
        assert_eq!(seconds_since_1970("2024-02-29T13:30+01:30"), Some(1_709_208_000));
        assert_eq!(seconds_since_1970("2024-12-31T19:00:00-0500"), Some(1_735_689_600));
    }

    #[test]
    fn refuses_what_is_no_time() {
        for text in
            ["", "yesterday", "2023-02-29", "2024-13-01", "01/02/2024", "2024-01-01T25:00", "2024-01-01T"]
        {
            assert_eq!(seconds_since_1970(text), None, "{text}");
        }
    }
}
