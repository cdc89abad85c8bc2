//! What a few draws can and cannot tell.

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// Wilson's 95% score interval for a proportion. With no trials it is all of 0 to 1.
pub fn wilson(hits: usize, trials: usize) -> [f64; 2] {
    let (x, n) = (hits as f64, trials as f64);
    let bound = |sign: f64| {
        (x + Z * Z / 2.0 + sign * Z * (x * (n - x) / n + Z * Z / 4.0).sqrt()) / (n + Z * Z)
    };
    [if hits == 0 { 0.0 } else { bound(-1.0) }, if hits == trials { 1.0 } else { bound(1.0) }]
}

/// The chance that `k` runs in a row all pass, estimated without bias: C(ok, k) / C(trials, k).
pub fn pass_k(ok: usize, trials: usize, k: usize) -> Option<f64> {
    (k <= trials)
        .then(|| (0..k).map(|i| ok.saturating_sub(i) as f64 / (trials - i) as f64).product())
}

/// The p-values of Fisher's exact test.
pub struct Fisher {
    /// That the first row has a greater share in the first column.
    pub greater: f64,
    pub two_sided: f64,
}

pub fn fisher([[a, b], [c, d]]: [[usize; 2]; 2]) -> Fisher {
    let ln_choose =
        |n: usize, k: usize| (0..k).map(|i| ((n - i) as f64 / (i + 1) as f64).ln()).sum::<f64>();
    let (first, second, column) = (a + b, c + d, a + c);
    let all = ln_choose(first + second, column);
    let chance = |x: usize| (ln_choose(first, x) + ln_choose(second, column - x) - all).exp();
    let most = column.min(first);
    // Tables that are equally likely differ by rounding.
    let limit = chance(a) * (1.0 + 1e-7);
    Fisher {
        greater: (a..=most).map(chance).sum::<f64>().min(1.0),
        two_sided: (column.saturating_sub(second)..=most)
            .map(chance)
            .filter(|&p| p <= limit)
            .sum::<f64>()
            .min(1.0),
    }
}
