//! Reads ISO 8601 dates and times.

use chrono::{Datelike, NaiveDate, NaiveTime};

const SECONDS_PER_DAY: i64 = 86_400;
const NANOSECONDS: i64 = 1_000_000_000;

/// A date, with or without a time. The earlier instant is the lesser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    seconds: i64,
    nanoseconds: u32,
    /// The date as written, whatever the zone, in days since 1970.
    day: i64,
    pub has_time: bool,
}

impl Moment {
    /// Reads `2026-01-31`, alone or followed by a time such as `T09:30`, ` 09:30:00.5Z` or `T09:30:00+01:00`.
    /// Without a zone it is UTC, and without a time midnight.
    pub fn parse(text: &str) -> Option<Self> {
        let (date, rest) = text.as_bytes().split_at_checked(10)?;
        let [year @ .., b'-', m1, m2, b'-', d1, d2] = date else {
            return None;
        };
        let date = NaiveDate::from_ymd_opt(digits(year)? as i32, digits(&[*m1, *m2])?, digits(&[*d1, *d2])?)?;
        let midnight = date.and_time(NaiveTime::MIN).and_utc().timestamp();
        let (since_midnight, nanoseconds) = match rest {
            [] => (0, 0),
            [b'T' | b't' | b' ', time @ ..] => time_in_utc(time)?,
            _ => return None,
        };
        let (seconds, day) = (midnight + since_midnight, midnight / SECONDS_PER_DAY);
        Some(Self { seconds, nanoseconds, day, has_time: !rest.is_empty() })
    }

    /// Seconds since 1970, and nanoseconds past that.
    pub fn instant(self) -> (i64, u32) {
        (self.seconds, self.nanoseconds)
    }

    /// The calendar date so many days later, as ISO 8601 spells it.
    pub fn date_after(self, days: i32) -> Option<String> {
        let date = NaiveDate::from_epoch_days(self.day as i32 + days)?;
        Some(format!("{:04}-{:02}-{:02}", date.year(), date.month(), date.day()))
    }

    /// Its place on a scale of whole steps: nanoseconds `with_time`, and otherwise calendar days.
    pub fn tick(self, with_time: bool) -> i128 {
        let (seconds, nanoseconds) = self.instant();
        if with_time {
            i128::from(seconds) * i128::from(NANOSECONDS) + i128::from(nanoseconds)
        } else {
            self.day.into()
        }
    }
}

pub(crate) fn seconds_since_1970(text: &str) -> Option<i64> {
    Moment::parse(text).map(|moment| moment.seconds)
}

/// Seconds from midnight in UTC, which a zone may take outside the day, and nanoseconds.
fn time_in_utc(time: &[u8]) -> Option<(i64, u32)> {
    let (clock, zone) = split_before(time, b"Zz+-");
    let (clock, fraction) = split_before(clock, b".");
    let nanoseconds = match fraction {
        [] => 0,
        [_, fraction @ ..] => {
            digits(fraction)?;
            (0..9).fold(0, |sum, place| {
                sum * 10 + fraction.get(place).map_or(0, |digit| u32::from(digit - b'0'))
            })
        }
    };
    let offset = match zone {
        [] | [b'Z' | b'z'] => 0,
        [b'+', zone @ ..] => seconds_of_day(zone)?,
        [b'-', zone @ ..] => -seconds_of_day(zone)?,
        _ => return None,
    };
    Some((seconds_of_day(clock)? - offset, nanoseconds))
}

fn split_before<'t>(text: &'t [u8], marks: &[u8]) -> (&'t [u8], &'t [u8]) {
    let at = text.iter().position(|byte| marks.contains(byte));
    at.and_then(|at| text.split_at_checked(at)).unwrap_or((text, &[]))
}

/// The number that one digit or more spell, as far as it fits.
fn digits(text: &[u8]) -> Option<u32> {
    text.first()?;
    text.iter().try_fold(0, |sum: u32, &byte| {
        Some(sum.saturating_mul(10).saturating_add(char::from(byte).to_digit(10)?))
    })
}

/// `09`, `09:30` or `09:30:00`, with or without the colons.
fn seconds_of_day(clock: &[u8]) -> Option<i64> {
    let mut rest = clock.iter().copied().filter(|&byte| byte != b':').peekable();
    rest.peek()?;
    let mut seconds = 0;
    for most in [23, 59, 60] {
        let part = match rest.next() {
            Some(tens) => digits(&[tens, rest.next()?]).filter(|&part| part <= most)?,
            None => 0,
        };
        seconds = seconds * 60 + i64::from(part);
    }
    rest.next().is_none().then_some(seconds)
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
