//! Reads the time of a recording.

/// Reads `2026-01-31`, alone or followed by a time such as `T09:30`, `T09:30:00.5Z` or `T09:30:00+01:00`.
/// Without a zone it is UTC.
pub(crate) fn seconds_since_1970(text: &str) -> Option<i64> {
    let (date, time) = text.split_once(['T', 't', ' ']).unwrap_or((text, "00:00"));
    let mut parts = date.splitn(3, '-');
    let year = digits(parts.next()?, 4, 9999)?;
    let (month, day) = (digits(parts.next()?, 2, 12)?, digits(parts.next()?, 2, 31)?);
    let days = days_before_month(year, month) + day - 1;
    (month > 0 && day > 0 && days < days_before_month(year, month + 1)).then_some(())?;

    let (clock, zone) = time.split_at_checked(time.find(['Z', 'z', '+', '-']).unwrap_or(time.len()))?;
    let (clock, fraction) = clock.split_once('.').unwrap_or((clock, "0"));
    (!fraction.is_empty() && fraction.bytes().all(|byte| byte.is_ascii_digit())).then_some(())?;
    let offset = match zone.split_at_checked(1) {
        None | Some(("Z" | "z", "")) => 0,
        Some(("+", zone)) => seconds_of_day(zone)?,
        Some(("-", zone)) => -seconds_of_day(zone)?,
        Some(_) => return None,
    };
    Some(days * 86_400 + seconds_of_day(clock)? - offset)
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

/// Counts from 1970, in years that start in March so that a leap day comes last.
fn days_before_month(year: i64, month: i64) -> i64 {
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 - 719_468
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
