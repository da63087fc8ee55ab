//! A limit's distribution in few enough bins to draw.

use crate::check::query::{Amount, Counts, Distribution, Limit, Step};

pub const MOST_BINS: usize = 14;

pub struct Spread {
    pub limit: Limit,
    /// The lowest, the median and the highest.
    pub figures: [String; 3],
    /// From the lowest. Some may be empty.
    pub bins: Vec<Bin>,
    /// Yes counts the devices that give a value, and no those to which the limit does not apply.
    pub counts: Counts,
}

pub struct Bin {
    /// `4 GiB`, or `4 GiB to 6 GiB`.
    pub values: String,
    pub devices: usize,
    /// The devices in this bin and above it.
    pub at_least: usize,
}

fn words(step: &Step) -> String {
    format!("{}{}", if step.approximate == step.devices { "≈ " } else { "" }, step.amount)
}

fn magnitude(step: &Step) -> f64 {
    let size = match &step.amount {
        Amount::Version((major, minor)) => f64::from(*major) * 10.0 + f64::from(*minor),
        Amount::Figure(_, value) => *value,
        Amount::Number(_, number) => *number as f64,
        Amount::Sizes(_, sizes) => sizes.first().map_or(0.0, |size| *size as f64),
    };
    size.ln_1p()
}

impl Spread {
    /// A few values get a bin each. More are binned by ratio, and the outliers fall into the bins at the ends.
    pub fn of(distribution: &Distribution) -> Self {
        let (steps, known) = (&distribution.steps, distribution.known());
        let [low, high] = [5, 95].map(|percent| distribution.percentile(percent).map_or(0.0, magnitude));
        let mut groups: Vec<Vec<&Step>> = vec![Vec::new(); steps.len().min(MOST_BINS)];
        for (index, step) in steps.iter().enumerate() {
            let by_ratio = (magnitude(step) - low) / (high - low).max(1e-9) * (MOST_BINS - 2) as f64 + 1.0;
            groups[if steps.len() > MOST_BINS { (by_ratio as usize).min(MOST_BINS - 1) } else { index }]
                .push(step);
        }
        let mut at_least = known;
        let bin = |group: &Vec<&Step>| {
            let mut ends: Vec<String> =
                group.first().into_iter().chain(group.last()).map(|it| words(it)).collect();
            ends.dedup();
            let bin =
                Bin { values: ends.join(" to "), devices: group.iter().map(|it| it.devices).sum(), at_least };
            at_least -= bin.devices;
            bin
        };
        Self {
            limit: distribution.limit,
            figures: [0, 50, 100]
                .map(|percent| distribution.percentile(percent).map(words).unwrap_or_default()),
            bins: groups.iter().map(bin).collect(),
            counts: Counts { yes: known, no: distribution.without, unknown: distribution.unknown },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::Prop::CL_DEVICE_MAX_CLOCK_FREQUENCY as CLOCK;

    #[test]
    fn an_outlier_does_not_squeeze_the_rest_into_one_bin() {
        let step = |mhz| Step { amount: Amount::Number(CLOCK, mhz), devices: 1, approximate: 0 };
        let steps = [1].into_iter().chain((10..50).map(|it| it * 50)).map(step).collect();
        let spread =
            Spread::of(&Distribution { limit: Limit::Property(CLOCK), steps, without: 0, unknown: 2 });
        assert_eq!(spread.figures, ["1 MHz", "1450 MHz", "2450 MHz"]);
        assert_eq!(spread.bins.iter().map(|bin| bin.devices).sum::<usize>(), 41);
        assert!(spread.bins.iter().all(|bin| (1..=6).contains(&bin.devices)));
        assert_eq!((spread.bins[0].values.as_str(), spread.bins[1].at_least), ("1 MHz to 500 MHz", 39));
    }
}
