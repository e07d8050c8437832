//! How long calls may wait for scans of installed dependencies.

/// They may wait for one part in so many of the time that passes.
const SHARE: i64 = 10;
const MOST_MS: i64 = 200;

/// A model thinks for far longer than a scan takes, so only a rush of calls over a huge tree uses it up.
#[derive(Default)]
pub struct Allowance {
    /// When all that has been spent will have been earned again.
    full_at_ms: i64,
}

impl Allowance {
    pub fn is_left(&self, now_ms: u64) -> bool {
        self.full_at_ms - (now_ms as i64) < SHARE * MOST_MS
    }

    pub fn spend(&mut self, now_ms: u64, waited_ms: u64) {
        self.full_at_ms = self.full_at_ms.max(now_ms as i64) + SHARE * waited_ms as i64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of 1,000 calls, `pause_ms` apart, get their scan of 50 ms.
    fn scans(pause_ms: u64) -> usize {
        let mut allowance = Allowance::default();
        let times = (0..1000).map(|call| call * pause_ms);
        times.filter(|&now_ms| allowance.is_left(now_ms).then(|| allowance.spend(now_ms, 50)).is_some()).count()
    }

    #[test]
    fn only_a_rush_goes_without() {
        assert_eq!([scans(500), scans(100), scans(0)], [1000, 204, 4]);
    }
}
