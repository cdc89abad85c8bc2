use ghsim_harness::rate::statistics::{fisher, pass_k, wilson};

#[track_caller]
fn assert_near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not {expected}");
}

/// The examples of Newcombe, "Two-sided confidence intervals for the single proportion" (1998).
#[test]
fn wilsons_interval_has_the_published_bounds() {
    for (hits, trials, low, high) in [
        (81, 263, 0.2553, 0.3662),
        (15, 148, 0.0624, 0.1605),
        (0, 20, 0.0, 0.1611),
        (1, 29, 0.0061, 0.1718),
    ] {
        let found = wilson(hits, trials);
        assert_near(found[0], low, 0.00005);
        assert_near(found[1], high, 0.00005);
    }
    assert_eq!((wilson(0, 0), wilson(5, 5)[1]), ([0.0, 1.0], 1.0));
}

/// Fisher's lady tasting tea has 1/70 for all cups right and 17/70 for all but one pair.
#[test]
fn fishers_test_has_the_published_values() {
    assert_near(fisher([[4, 0], [0, 4]]).greater, 1.0 / 70.0, 1e-12);
    assert_near(fisher([[3, 1], [1, 3]]).greater, 17.0 / 70.0, 1e-12);
    assert_near(fisher([[3, 1], [1, 3]]).two_sided, 34.0 / 70.0, 1e-12);
    assert_near(fisher([[9, 1], [3, 11]]).greater, 0.001_379_728, 1e-9);
    assert_near(fisher([[1, 9], [11, 3]]).two_sided, 0.002_759_456, 1e-9);
    assert_near(fisher([[0, 0], [0, 0]]).greater, 1.0, 0.0);
}

#[test]
fn pass_k_is_the_share_of_subsets_that_all_pass() {
    assert_near(pass_k(8, 12, 3).unwrap(), 56.0 / 220.0, 1e-12);
    assert_eq!(
        [pass_k(2, 12, 3), pass_k(12, 12, 3), pass_k(2, 2, 3)],
        [Some(0.0), Some(1.0), None]
    );
}
